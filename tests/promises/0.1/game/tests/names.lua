local FUNCTIONS = {
  "exists", "alive", "attribute", "archetype", "health", "health_fraction", "resource", "position", "yaw", "distance",
  "stacks", "remaining", "absorb", "cooldown", "tagged", "side", "stance", "foes", "victim", "threat", "vehicle",
  "phase", "recall", "level", "rank", "gear", "property", "character", "player", "players", "closed", "keeper",
  "inside", "scene", "instance", "now", "millis", "random", "damage", "heal", "revive", "restore", "apply_effect",
  "remove_effect", "dispel", "interrupt", "recharge", "cast", "knockback", "knock_up", "pull", "dash", "rush",
  "blink", "teleport", "open", "close", "summon", "threaten", "taunt", "set_phase", "remember", "equip", "set_talent",
  "learn", "set_level", "set_side", "duel", "set_war", "set_stance", "set_property", "send", "broadcast", "call",
  "grant", "after", "kick", "travel", "end_instance",
}

local WORDS = {
  "test", "expect", "spawn", "find", "find_all", "despawn", "place", "set_health", "boost", "cast", "board", "alight",
  "fit", "aim", "move", "stop", "jump", "step_off", "walk", "wait", "wait_until", "lag", "stall", "hits", "total",
  "strikes", "casts", "refusals", "interruptions", "deaths", "landings", "suspicions", "crossings", "switches",
  "each", "forget", "motion", "action", "playing", "distance", "cooldown", "remaining", "victim", "threat", "vehicle",
  "sees", "time_error", "explain", "login", "logout", "relog", "client_send", "answer", "notify", "grant", "stay",
  "messages", "calls", "kicks", "travels", "endings",
}

test("the table fray has every function that it had", function()
  for _, name in ipairs(FUNCTIONS) do
    expect(type(fray[name]), name).is("function")
  end
end)

test("a scenario has every word that it had", function()
  for _, word in ipairs(WORDS) do
    expect(type(_ENV[word]), word).is("function")
  end
end)
