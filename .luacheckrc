-- The annotations are Lua that defines the table `fray`, with an empty function for each of the real ones.
require("lua_ext.api.fray")
local api = {}
for name in pairs(fray) do api[#api + 1] = name end

-- A game's scripts see only the names of the sandbox (docs/sandbox.md), so luacheck refuses the rest before the shard does.
stds.fray = {
  read_globals = {
    "_VERSION", "assert", "error", "ipairs", "next", "pairs", "pcall", "require", "select", "tonumber", "tostring",
    "type", "xpcall",
    fray = { fields = api },
    GameState = { other_fields = true, read_only = false },
    math = {
      fields = {
        "abs", "acos", "asin", "atan", "ceil", "cos", "deg", "exp", "floor", "fmod", "huge", "log", "max",
        "maxinteger", "min", "mininteger", "modf", "pi", "rad", "random", "sin", "sqrt", "tan", "tointeger", "type",
        "ult",
      },
    },
    string = {
      fields = {
        "byte", "char", "find", "format", "gmatch", "gsub", "len", "lower", "match", "rep", "reverse", "sub", "upper",
      },
    },
    table = { fields = { "concat", "insert", "move", "pack", "remove", "sort", "unpack" } },
    utf8 = { fields = { "char", "charpattern", "codepoint", "codes", "len", "offset" } },
  },
}

-- A game's scenarios also see the words of docs/testing.md.
stds.scenario = {
  read_globals = {
    "test", "expect", "spawn", "find", "find_all", "despawn", "place", "set_health", "boost", "cast", "board", "alight",
    "jump", "step_off", "landings", "playing",
    "fit", "aim", "move", "stop", "walk", "wait", "wait_until", "lag", "stall", "hits", "total", "strikes", "casts",
    "refusals", "interruptions", "deaths", "suspicions", "each", "forget", "motion", "action", "distance", "cooldown",
    "remaining", "victim", "threat", "vehicle", "sees", "time_error", "explain", "print", "crossings", "switches",
    "login", "logout", "relog", "client_send", "answer", "notify", "grant", "messages", "calls", "kicks",
    "stay", "travels", "endings",
  },
}

std = "lua54"
max_line_length = 120

files["examples/**/scripts/**/*.lua"] = { std = "fray" }
files["lua_ext/api/fray.lua"] = { std = "none", globals = { "fray", "GameState" }, unused_args = false }
files["tests/workbench/game/scripts/*.lua"] = { std = "fray" }
files["tests/durability/game/scripts/*.lua"] = { std = "fray" }
files["tests/world/game/scripts/*.lua"] = { std = "fray" }
files["tests/fuzz/game/scripts/*.lua"] = { std = "fray" }
files["tests/e2e/shop/scripts/*.lua"] = { std = "fray" }
files["client/ts/test/game/scripts/*.lua"] = { std = "fray" }
files["tests/reload/*.lua"] = { std = "fray" }
files["tests/sim/scripts/*.lua"] = { std = "fray" }
files["tests/bench/heap_game/scripts/*.lua"] = { std = "fray" }
files["tests/bench/bare.lua"] = { globals = { "blow", "formula", "litter" } }
files["examples/**/tests/**/*.lua"] = { std = "fray+scenario" }
files["tests/workbench/game/tests/*.lua"] = { std = "fray+scenario" }
files["server/workbench/api/scenario.lua"] = { std = "none", globals = stds.scenario.read_globals, unused_args = false }
files["server/workbench/src/**/*.lua"] = { read_globals = { "fray" } }
