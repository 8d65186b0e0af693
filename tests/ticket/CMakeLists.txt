fray_test(ticket fray::ticket)
