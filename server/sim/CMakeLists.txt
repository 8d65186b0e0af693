fray_module(sim TOOL PUBLIC fray::bots fray::client fray::content fray::link fray::recording fray::scene
            PRIVATE fmt::fmt fray::proto fray::session fray::workbench)
