find_package(fmt REQUIRED)

fray_module(sim PUBLIC fray::bots fray::client fray::content fray::recording fray::scene PRIVATE fmt::fmt fray::session)
