-- A game's scripts see only the names of the sandbox (docs/lua.md), so luacheck refuses the rest before the shard does.
stds.fray = {
  read_globals = {
    "_VERSION", "assert", "error", "ipairs", "next", "pairs", "pcall", "require", "select", "tonumber", "tostring",
    "type", "xpcall",
    fray = {
      fields = {
        "exists", "alive", "attribute", "archetype", "health", "health_fraction", "resource", "position", "yaw",
        "distance", "stacks", "tagged", "side", "stance", "foes", "phase", "recall", "now", "millis", "random",
        "damage", "heal", "revive", "restore", "apply_effect", "remove_effect", "dispel", "interrupt", "recharge",
        "cast", "knockback", "knock_up", "pull", "dash", "rush", "blink", "teleport", "summon", "threaten", "taunt",
        "set_phase", "remember", "equip", "set_talent", "learn", "join", "duel", "set_war", "set_stance",
      },
    },
    math = {
      fields = {
        "abs", "acos", "asin", "atan", "ceil", "cos", "deg", "exp", "floor", "fmod", "huge", "log", "max",
        "maxinteger", "min", "mininteger", "modf", "pi", "rad", "random", "sin", "sqrt", "tan", "tointeger", "type",
        "ult",
      },
    },
    string = { fields = { "byte", "char", "format", "len", "lower", "rep", "reverse", "sub", "upper" } },
    table = { fields = { "concat", "insert", "move", "pack", "remove", "sort", "unpack" } },
  },
}

std = "lua54"
max_line_length = 120

files["examples/**/scripts/**/*.lua"] = { std = "fray" }
files["lua_ext/api/fray.lua"] = { std = "none", globals = { "fray" }, unused_args = false }
