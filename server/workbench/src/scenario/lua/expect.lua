-- `expect`, and how a failure shows a value.
local host, globals = ...

local MAX_DEPTH = 4
local MAX_ITEMS = 20

-- Kept, since a scenario may put its own in its place.
local millis = fray.millis

local ENTITY_FIELDS = { source = true, caster = true, target = true, entity = true, killer = true }
host.ENTITY_FIELDS = ENTITY_FIELDS

--- An entity is a small number, so only its use can tell it from an amount.
local function name_of(value)
  return math.type(value) == "integer" and host.name_of(value)
end

local show

local function show_table(value, depth)
  local items, fields = {}, {}
  for at, item in ipairs(value) do
    items[at] = show(item, depth + 1)
  end
  for key, item in pairs(value) do
    if not items[key] then
      fields[#fields + 1] = tostring(key) .. " = " .. (ENTITY_FIELDS[key] and name_of(item) or show(item, depth + 1))
    end
  end
  table.sort(fields)
  table.move(fields, 1, #fields, #items + 1, items)

  local more = #items > MAX_ITEMS and string.format(", and %d more", #items - MAX_ITEMS) or ""
  return "{ " .. table.concat(items, ", ", 1, math.min(#items, MAX_ITEMS)) .. more .. " }"
end

function show(value, depth)
  if type(value) == "string" then
    return '"' .. value .. '"'
  elseif math.type(value) == "float" then
    return string.format("%.12g", value)
  elseif type(value) == "function" then
    return "a function"
  elseif type(value) ~= "table" then
    return tostring(value)
  elseif next(value) == nil then
    return "{}"
  end
  return (depth or 0) < MAX_DEPTH and show_table(value, depth or 0) or "{ ... }"
end
host.show = show

--- The milliseconds of a time that is written with its unit, such as "6s". Anything else stays as it is.
local function in_millis(value)
  if type(value) ~= "string" or tonumber(value) then
    return value
  end
  local read, result = pcall(millis, value)
  return read and result or value
end

local equal

--- Whether `record` has every field of `fields`.
local function holds(record, fields)
  for key, value in pairs(fields) do
    if not equal(rawget(record, key), value) then
      return false
    end
  end
  return true
end
host.holds = holds

--- `a` is what was found, and `b` what the scenario wrote.
function equal(a, b)
  if a == b or (type(a) == "number" and a == in_millis(b)) then
    return true
  elseif type(a) == "table" and type(b) == "table" then
    for key in pairs(a) do
      if rawget(b, key) == nil then
        return false
      end
    end
    return holds(a, b)
  end
  -- Only a fraction has been rounded, so whole numbers and entities must be the same.
  local numbers = type(a) == "number" and type(b) == "number" and (a % 1 > 0 or b % 1 > 0)
  return numbers and math.abs(a - b) <= 1e-9 * math.max(1, math.min(math.abs(a), math.abs(b)))
end

local function show_verdict(verdict)
  if type(verdict) ~= "table" or (not rawget(verdict, "pending") and rawget(verdict, "accepted") == nil) then
    return show(verdict) .. ", which is not a verdict"
  elseif verdict.pending then
    return "no answer yet: wait for it"
  end
  return verdict.accepted and "accepted" or string.format("refused (%s): %s", verdict.refusal, verdict.explanation)
end

local function number(value)
  local amount = in_millis(value)
  if type(amount) ~= "number" then
    host.fail("expect needs a number to compare with, not %s", show(value))
  end
  return amount
end

local function bound(words, within)
  return function(actual, limit)
    limit = number(limit)
    return type(actual) == "number" and within(actual, limit), words .. " " .. show(limit)
  end
end

-- Each returns whether it holds, what was expected, and perhaps how to show what was found.
local checks = {
  above = bound("above", function(actual, limit) return actual > limit end),
  below = bound("below", function(actual, limit) return actual < limit end),
  at_least = bound("at least", function(actual, limit) return actual >= limit end),
  at_most = bound("at most", function(actual, limit) return actual <= limit end),
}

function checks.is(actual, expected)
  if equal(actual, expected) then
    return true
  end
  local wanted, found = name_of(expected), name_of(actual)
  local hint = wanted and found
    and string.format(" (if you meant entities, %d is %s and %d is %s)", expected, wanted, actual, found)
  return false, show(expected), show(actual) .. (hint or "")
end

function checks.is_not(actual, other)
  return not equal(actual, other), "anything but " .. show(other)
end

function checks.near(actual, expected, margin)
  expected = number(expected)
  margin = number(margin or 0.01)
  local close = type(actual) == "number" and math.abs(actual - expected) <= margin
  return close, show(expected) .. " give or take " .. show(margin)
end

function checks.has(actual, fields)
  if type(fields) ~= "table" or next(fields) == nil then
    host.fail("`has` needs a table of fields, not %s", show(fields))
  end
  return type(actual) == "table" and holds(actual, fields), "at least " .. show(fields)
end

function checks.accepted(verdict)
  return type(verdict) == "table" and rawget(verdict, "accepted") == true, "accepted", show_verdict(verdict)
end

function checks.refused(verdict, refusal)
  if refusal ~= nil then
    host.check_refusal(tostring(refusal))
  end
  local refused = type(verdict) == "table" and holds(verdict, { accepted = false, refusal = refusal })
  return refused, refusal and string.format("refused (%s)", refusal) or "refused", show_verdict(verdict)
end

host.strict(checks, "expectation")

-- The least and the most arguments of each check that does not take exactly one.
local ARGUMENTS = { near = { 1, 2 }, accepted = { 0, 0 }, refused = { 0, 1 } }

local function check_count(name, count)
  local least, most = table.unpack(ARGUMENTS[name] or { 1, 1 })
  if count < least then
    host.fail("`%s` needs something to compare with", name)
  elseif count > most then
    host.fail("too many arguments: `%s` takes %d, not %d", name, most, count)
  end
end

-- The line of each expectation that has been given no check yet, which would otherwise pass in silence.
local unfinished = {}

function globals.expect(actual, what)
  local expectation = {}
  unfinished[expectation] = host.line()

  return setmetatable(expectation, {
    __index = function(_, name)
      local check = checks[name]
      return function(...)
        if (...) == expectation then
          host.fail("write expect(...).%s(...), with a dot", name)
        end
        unfinished[expectation] = nil
        check_count(name, select("#", ...))

        local passed, expected, found = check(actual, ...)
        if not passed then
          host.fail("%sexpected %s, but got %s", what and tostring(what) .. ": " or "", expected, found or show(actual))
        end
      end
    end,
  })
end

function host.refuse_unfinished()
  local first = math.huge
  for _, line in pairs(unfinished) do
    first = math.min(first, line)
  end
  if first < math.huge then
    host.fail("scenario:%d: this expects nothing: go on with a check, as in expect(x).is(1)", first)
  end
end
