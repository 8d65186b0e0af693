fray_module(bots PUBLIC fray::client)
