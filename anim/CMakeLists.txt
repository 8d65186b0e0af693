fray_module(anim UNITY PUBLIC fray::combat PRIVATE fray::proto fmt::fmt Threads::Threads)
