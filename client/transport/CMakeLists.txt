fray_module(transport PUBLIC fray::client fray::net)
