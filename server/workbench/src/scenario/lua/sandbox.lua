-- Gives a scenario the standard library of a game's scripts: nothing that reaches a file, and nothing that can run
-- long without the budget counting it.
local host, globals = ...

local MOST_LISTED = 16

function host.fail(message, ...)
  error(string.format(message, ...), 0)
end

local function sorted_names(known)
  local names = {}
  for name in pairs(known) do
    names[#names + 1] = tostring(name)
  end
  table.sort(names)
  return names
end

--- ` (did you mean "x"?)` for the key of `known` that is nearest to `word`, or nothing.
function host.nearest(word, known)
  return host.suggest(tostring(word), table.unpack(sorted_names(known)))
end

--- The same, or else all the keys if they are few enough to read.
function host.choices(word, known)
  local nearest, names = host.nearest(word, known), sorted_names(known)
  if nearest ~= "" or #names == 0 or #names > MOST_LISTED then
    return nearest
  end
  return " (known: " .. table.concat(names, ", ") .. ")"
end

--- Makes it an error to read what `members` lacks.
function host.strict(members, noun)
  return setmetatable(members, {
    __index = function(_, name)
      host.fail('there is no %s "%s"%s', noun, name, host.choices(name, members))
    end,
  })
end

local function copy(from, names, into)
  for name in names:gmatch("%S+") do
    into[name] = from[name]
  end
  return into
end

copy(_G, "_VERSION assert error fray ipairs next pairs pcall select tonumber tostring type", globals)
globals.math = copy(math, [[abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger modf
  pi rad sin sqrt tan tointeger type ult]], { random = fray.random })
globals.string = copy(string, "byte char format len lower reverse sub upper", {})
globals.table = copy(table, "concat insert pack remove sort unpack", {})

function globals.string.rep(text, count, separator)
  host.charge(tonumber(count) or 0)
  return string.rep(text, count, separator)
end

function globals.table.move(from, first, last, ...)
  host.charge((tonumber(last) or 0) + 0.0 - (tonumber(first) or 0))
  return table.move(from, first, last, ...)
end

-- Lua's own runs its handler where no instruction is counted.
function globals.xpcall(body, handler, ...)
  local results = table.pack(pcall(body, ...))
  if results[1] then
    return table.unpack(results, 1, results.n)
  end
  return false, handler(results[2])
end

for _, library in ipairs({ "math", "string", "table" }) do
  host.strict(globals[library], library .. " function")
end
host.strict(globals, "variable")

-- A method call on a string would otherwise reach the whole library.
getmetatable("").__index = globals.string
