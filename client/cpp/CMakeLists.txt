fray_module(client PUBLIC fray::combat fray::proto)
