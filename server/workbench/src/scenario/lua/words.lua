-- The words of docs/testing.md. Each checks its arguments, and then asks the host.
local host, globals = ...

local fail, show, check = host.fail, host.show, host.check
local need, finite, number, whole = check.need, check.finite, check.number, check.whole
local key, flag, time, quantity = check.key, check.flag, check.time, check.quantity
local may_be_entity, anyone, entity = check.may_be_entity, check.anyone, check.entity
local place, angle, bearing, direction = check.place, check.angle, check.bearing, check.direction
local set_of, fields, list = check.set_of, check.fields, check.list
-- Kept, since a scenario may put its own in their place.
local exists, now, threat_on = fray.exists, fray.now, fray.threat

local MINUTE = 60 * 1000

-- ---- Tests ----

local TEST_OPTIONS = set_of("scene spawns walls dice seed minds")
local named, chosen, running = {}, nil, false

function globals.test(name, options, body)
  if body == nil then
    options, body = nil, options
  end
  need(type(name) == "string" and name ~= "", "a test's name", name)
  need(type(body) == "function", "a function", body)
  options = fields(options, TEST_OPTIONS, "option")
  if running then
    fail("a test cannot be inside another")
  elseif named[name] then
    fail('there is already a test named "%s"', name)
  elseif options.walls and options.scene then
    fail("`walls` are for open ground, not for a scene")
  end
  named[name] = true

  local corners = {}
  for _, wall in ipairs(list(options.walls)) do
    need(type(wall) == "table" and #wall == 4, "a wall { x1, z1, x2, z2 }", wall)
    for _, metres in ipairs(wall) do
      corners[#corners + 1] = whole(metres)
    end
  end

  local spawns, dice, minds = flag(options.spawns, true), flag(options.dice, false), flag(options.minds, true)
  local scene, seed = key(options.scene or ""), whole(options.seed or 1)
  if host.declare(name, scene, spawns, dice, minds, seed, table.unpack(corners)) then
    chosen = body
  end
end

function host.run(scenario)
  scenario()
  running = true
  if chosen then
    chosen()
  end
  host.refuse_unfinished()
end

-- ---- What has happened ----

local RECORDS = {
  hits = set_of("time source target skill effect kind school amount absorbed crit missed immune killed"),
  strikes = set_of("time caster target skill effect kind x z"),
  casts = set_of("time caster skill"),
  refusals = set_of("time entity skill refusal"),
  interruptions = set_of("time source caster skill"),
  landings = set_of("time entity x z fallen"),
  deaths = set_of("time entity killer"),
  crossings = set_of("time entity region entered"),
  switches = set_of("time blocker closed"),
  suspicions = set_of("time entity refusal score"),
  messages = set_of("time entity name body to"),
  calls = set_of("time id service character body"),
  kicks = set_of("time entity reason"),
  travels = set_of("time entity scene instance x z"),
  endings = set_of("time"),
}
local WORDS = {
  hits = { kind = set_of("damage heal") },
  strikes = { kind = set_of("land launch chain") },
  messages = { to = set_of("owner party all") },
}
local FLAGS = set_of("crit missed immune killed entered closed")
local KEYED = { "skill", "effect", "school", "region", "blocker", "scene" }
local history, verdicts = {}, {}

--- A metatable under which a misspelt field is an error, and not a nil that could pass for "none".
local function shape(known)
  return {
    __index = function(_, name)
      if type(name) == "string" and not known[name] then
        fail('there is no field "%s"%s', name, host.choices(name, known))
      end
    end,
  }
end

local VERDICT = shape(set_of("pending accepted refusal explanation wait"))
local PLAYING = shape(set_of("action at frame held"))
local SHAPES = {}
for name, known in pairs(RECORDS) do
  SHAPES[name] = shape(known)
end

function globals.forget()
  for name in pairs(RECORDS) do
    history[name] = {}
  end
end
globals.forget()

local function keep(name, record)
  table.insert(history[name], setmetatable(record, SHAPES[name]))
end

function host.note(name, record)
  if name ~= "verdicts" then
    return keep(name, record)
  end

  local verdict = verdicts[record.request] or {}
  verdict.pending = nil
  verdict.accepted, verdict.refusal = record.accepted, record.refusal
  verdict.explanation, verdict.wait = record.explanation, record.wait

  if record.refusal then
    keep("refusals", { time = record.time, entity = record.entity, skill = record.skill, refusal = record.refusal })
  elseif record.skill then
    keep("casts", { time = record.time, caster = record.entity, skill = record.skill })
  end
end

--- A misspelt name in a filter would match nothing, and so pass for "it never happened".
local function checked(filter, records)
  local copy = {}
  for name, value in pairs(fields(filter, RECORDS[records], "field")) do
    if host.ENTITY_FIELDS[name] then
      need(may_be_entity(value), "an entity", value)
    elseif FLAGS[name] then
      flag(value)
    end
    copy[name] = value
  end
  for _, name in ipairs(KEYED) do
    copy[name] = copy[name] and host.key_of(name, key(copy[name]))
  end
  if copy.refusal ~= nil then
    host.check_refusal(key(copy.refusal))
  end
  for name, known in pairs(WORDS[records] or {}) do
    if copy[name] ~= nil and not known[copy[name]] then
      fail("there is no %s %s%s", name == "to" and "`to`" or name, show(copy[name]), host.choices(copy[name], known))
    end
  end
  return copy
end

local function select_records(name, filter)
  local wanted, found = checked(filter, name), {}
  for _, record in ipairs(history[name]) do
    if host.holds(record, wanted) then
      found[#found + 1] = record
    end
  end
  return found
end

for name in pairs(RECORDS) do
  globals[name] = function(filter)
    return select_records(name, filter)
  end
end

function globals.total(filter)
  local sum = 0
  for _, hit in ipairs(select_records("hits", filter)) do
    sum = sum + hit.amount
  end
  return sum
end

function globals.each(records, field)
  local values = {}
  for at, record in ipairs(list(records)) do
    values[at] = rawget(need(type(record) == "table", "a record", record), field)
    if values[at] == nil then
      fail("record %d has no field %s%s", at, show(field), host.nearest(field, record))
    end
  end
  return values
end

-- ---- Setting up ----

local SPAWN_OPTIONS = set_of("at yaw toward name patrol pause wanders radius respawn")

function globals.spawn(archetype, options)
  options = fields(options, SPAWN_OPTIONS, "option")
  local places = options.at and { place(options.at) } or {}
  if options.yaw and options.toward then
    fail("give one of `yaw` and `toward`, not both")
  end
  local yaw = angle(options.yaw or 0)
  if options.toward and options.at then
    yaw = bearing(options.toward, place(options.at))
  end
  for _, stop in ipairs(list(options.patrol)) do
    table.move({ place(stop) }, 1, 3, #places + 1, places)
  end

  local radius = number(options.radius or 0)
  need(radius >= 0, "a radius of 0 or more", radius)
  local spawned = host.spawn(key(archetype), key(options.name or ""), radius, flag(options.wanders, false),
    options.pause and time(options.pause), options.respawn and time(options.respawn), yaw, options.at ~= nil,
    table.unpack(places))

  -- Only now is it known where it stands.
  if (options.yaw or options.toward) and not options.at then
    host.aim(spawned, options.toward and bearing(options.toward, place(spawned)) or yaw)
  end
  return spawned
end

function globals.find_all(archetype)
  return host.find_all(key(archetype))
end

function globals.find(archetype)
  return host.find_all(key(archetype))[1] or fail('there is no "%s" in the scene', archetype)
end

function globals.place(who, to)
  host.place(entity(who), place(to))
end

function globals.set_health(who, health)
  local most = host.max_health(entity(who))
  local percent = quantity(health, "%")
  local wanted = percent and most * percent / 100 or health
  need(finite(wanted) and wanted >= 0 and wanted <= most and (percent or wanted % 1 == 0),
    string.format('whole health from 0 to %d, or a part such as "30%%",', most), health)

  local change = math.floor(wanted + 0.5) - fray.health(who)
  if change ~= 0 then
    host.print(string.format("set_health takes %s to %d", host.name_of(who) or "it", math.floor(wanted + 0.5)))
    fray[change > 0 and "heal" or "damage"](nil, who, math.abs(change), { pure = true })
  end
  if fray.exists(who) and fray.health(who) ~= math.floor(wanted + 0.5) then
    fail("its health is %d, not %s: it is dead, shielded or immune", fray.health(who), show(health))
  end
end

function globals.boost(who, attribute, amount)
  host.boost(entity(who), key(attribute), number(amount))
end

-- ---- Acting ----

local function ask(command, who, ...)
  local verdict = setmetatable({ pending = true }, VERDICT)
  verdicts[#verdicts + 1] = verdict
  command(entity(who), #verdicts, ...)
  return verdict
end
host.ask = ask

function globals.cast(who, skill, aim)
  if aim == nil then
    return ask(host.cast, who, key(skill))
  elseif math.type(aim) ~= "integer" then
    return ask(host.cast, who, key(skill), nil, place(aim))
  end
  -- A target that is gone is for the rules to refuse.
  return ask(host.cast, who, key(skill), aim, place(exists(anyone(aim)) and aim or who))
end

function globals.board(who, vehicle, seat)
  return ask(host.board, who, anyone(vehicle), seat and whole(seat, 1))
end

function globals.alight(who)
  return ask(host.alight, who)
end

function globals.fit(who, slot, part)
  return ask(host.fit, who, key(slot), part and key(part))
end

function globals.aim(who, toward)
  host.aim(entity(who), direction(toward, place(who)))
end

function globals.move(who, to)
  host.move(entity(who), place(to))
end

function globals.jump(who, toward)
  if toward == nil then
    return host.jump(entity(who), true)
  end
  host.jump(entity(who), true, direction(toward, place(who)))
end

function globals.step_off(who, toward)
  host.jump(entity(who), false, direction(toward, place(who)))
end

function globals.wait(span)
  host.wait(time(span))
end

--- Returns the time that it took, or nil if the limit came first.
local function pass_time(condition, limit)
  local began, tick = now(), host.tick()
  while not condition() do
    local left = began + limit - now()
    if left <= 0 then
      return nil
    end
    host.wait(math.min(left, tick - now() % tick))
  end
  return now() - began
end

function globals.wait_until(condition, limit)
  need(type(condition) == "function", "a function", condition)
  limit = time(limit or MINUTE)
  return pass_time(condition, limit) or fail("waited %g s, and it did not happen", limit / 1000)
end

local function distance(from, to)
  local from_x, _, from_z = place(from)
  local to_x, _, to_z = place(to)
  return math.sqrt((to_x - from_x) ^ 2 + (to_z - from_z) ^ 2)
end
globals.distance = distance

function globals.walk(who, to)
  local goal = { place(to) }
  local function body()
    return host.body(entity(who)) or who
  end
  local function done()
    return not host.busy(entity(who))
  end

  host.move(entity(who), place(goal))
  repeat
    local before = { place(body()) }
  until pass_time(done, MINUTE) or distance(before, body()) < 0.01

  if distance(body(), goal) > 0.01 then
    local x, _, z = place(body())
    fail("%s got no further than %s on its way to %s", host.name_of(who), show({ x, z }), show({ goal[1], goal[3] }))
  end
end

local LAG_OPTIONS = set_of("delay jitter ahead")

function globals.lag(who, options)
  options = fields(options, LAG_OPTIONS, "option")
  host.lag(entity(who), time(options.delay or 0), time(options.jitter or 0), time(options.ahead or 0))
end

function globals.stall(who, span)
  host.stall(entity(who), time(span))
end

-- ---- Words whose arguments are an entity, and perhaps a name or another entity ----

function globals.playing(who)
  local action, at, frame, held = host.playing(entity(who))
  return action and setmetatable({ action = action, at = at, frame = frame, held = held }, PLAYING)
end

for name in pairs(set_of("despawn stop motion action time_error")) do
  globals[name] = function(who)
    return host[name](entity(who))
  end
end

for name, second in pairs({ explain = key, sees = anyone }) do
  globals[name] = function(who, other)
    return host[name](entity(who), second(other))
  end
end

-- ---- Readers of `fray`, with the checks of a scenario's words ----

for name in pairs(set_of("victim vehicle")) do
  local read = fray[name]
  globals[name] = function(who)
    return read(entity(who))
  end
end

for name in pairs(set_of("cooldown remaining")) do
  local read = fray[name]
  globals[name] = function(who, row)
    return read(entity(who), key(row))
  end
end

function globals.threat(source, target)
  if not host.has_mind(entity(target)) and exists(anyone(source)) and host.has_mind(source) then
    fail("%s has no threat list: the NPC comes second, as in fray.threaten", host.name_of(target))
  end
  return threat_on(anyone(source), target)
end

function globals.print(...)
  local words = table.pack(...)
  for at = 1, words.n do
    words[at] = type(words[at]) == "string" and words[at] or show(words[at])
  end
  host.print(table.concat(words, " "))
end
