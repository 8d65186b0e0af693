-- The checks of a word's arguments. Each returns the value as the host takes it, or fails the test.
local host = ...

local fail, show = host.fail, host.show
-- Kept, since a scenario may put its own in their place.
local exists, millis, position = fray.exists, fray.millis, fray.position

local function need(sound, wanted, value)
  if not sound then
    fail("%s is needed here, not %s", wanted, show(value))
  end
  return value
end

local function finite(value)
  return type(value) == "number" and math.abs(value) < math.huge
end

local function number(value)
  return need(finite(value), "a number", value)
end

local function whole(value, least)
  need(finite(value) and math.tointeger(value), "a whole number", value)
  return need(not least or (value >= least and value < 2 ^ 31), "a number from " .. tostring(least), value)
end

local function key(value)
  return tostring(need(type(value) == "string" or math.type(value) == "integer", "a name", value))
end

local function flag(value, default)
  need(value == nil or type(value) == "boolean", "true or false", value)
  return value or (value == nil and default)
end

local function may_be_entity(value)
  return math.type(value) == "integer" and value > 0 and value < 2 ^ 53
end

--- One that may be gone.
local function anyone(value)
  return need(may_be_entity(value) and (exists(value) or host.name_of(value)), "an entity", value)
end

local function entity(value)
  if not exists(anyone(value)) then
    fail("%s is gone", host.name_of(value))
  end
  return value
end

local function time(value)
  local read, result = pcall(millis, value)
  need(read and result >= 0, 'a time such as "1.5s" or whole milliseconds', value)
  return result
end

--- Returns x, y and z.
local function place(value)
  if math.type(value) == "integer" then
    return position(entity(value))
  end
  local count = type(value) == "table" and #value or 0
  need((count == 2 or count == 3) and finite(value[1]) and finite(value[2]) and finite(value[count]),
    "{ x, z }, { x, y, z } or an entity", value)
  return value[1], count == 3 and value[2] or 0, value[count]
end

--- The number that `text` holds before `unit`, or nil.
local function quantity(text, unit)
  return type(text) == "string" and text:sub(-#unit) == unit and tonumber(text:sub(1, -#unit - 1)) or nil
end

local function surely_degrees(value)
  return finite(value) and value % 1 == 0 and math.abs(value) > 2 * math.pi
end

local function angle(value)
  if surely_degrees(value) then
    fail('an angle is needed here, not %s (did you mean "%sdeg"?)', show(value), show(value))
  end
  local degrees = quantity(value, "deg") or quantity(value, "°")
  local radians = degrees and math.rad(degrees) or quantity(value, "rad") or value
  need(finite(radians), 'an angle such as "90deg"', value)
  return radians
end

--- The yaw from x and z to a place.
local function bearing(to, x, _, z)
  local to_x, _, to_z = place(to)
  return math.atan(to_x - x, to_z - z)
end

--- A place, or an angle. A number is an entity, so here an angle needs its unit.
local function direction(value, ...)
  if type(value) == "string" then
    return angle(value)
  elseif finite(value) and not (may_be_entity(value) and (exists(value) or host.name_of(value))) then
    fail('a place, or an angle with its unit, is needed here, not %s (did you mean "%s%s"?)', show(value), show(value),
      surely_degrees(value) and "deg" or "rad")
  end
  return bearing(value, ...)
end

local function set_of(names)
  local set = {}
  for name in string.gmatch(names, "%S+") do
    set[name] = true
  end
  return set
end

--- A table that may be left out, and has no key but those of `known`.
local function fields(value, known, noun)
  need(value == nil or type(value) == "table", "a table", value)
  for name in pairs(value or {}) do
    if type(name) ~= "string" then
      fail("each %s needs its name, as in { at = { 10, 0 } }", noun)
    elseif not known[name] then
      fail('there is no %s "%s"%s', noun, name, host.choices(name, known))
    end
  end
  return value or {}
end

local function list(value)
  return need(value == nil or type(value) == "table", "a list", value) or {}
end

host.check = {
  need = need, finite = finite, number = number, whole = whole, key = key, flag = flag, time = time,
  may_be_entity = may_be_entity, anyone = anyone, entity = entity,
  place = place, quantity = quantity, angle = angle, bearing = bearing, direction = direction,
  set_of = set_of, fields = fields, list = list,
}
