-- Every word of docs/testing.md, on a game whose numbers are round.
local function duel()
  return spawn("hero"), spawn("dummy", { at = { 3, 0 } })
end

test("a cast is answered at once, and time passes only in a wait", function()
  local hero, dummy = duel()

  expect(cast(hero, "slam", dummy)).accepted()
  expect(fray.now()).is(0)
  expect(hits()[1]).has({ time = 0, source = hero, target = dummy, skill = "slam", kind = "damage", amount = 500 })
  expect(strikes()[1]).has({ caster = hero, skill = "slam", kind = "land", x = 3, z = 0 })

  wait("1.234s")
  expect(cast(hero, "slam", dummy)).has({ accepted = false, refusal = "cooldown", wait = 3766 })
  expect(cooldown(hero, "slam")).is(3766)
  expect(refusals()).is({ { time = 1234, entity = hero, skill = "slam", refusal = "cooldown" } })
  expect(casts()).is({ { time = 0, caster = hero, skill = "slam" } })
  forget()
  expect(hits()).is({})
end)

test("a verdict that is queued fills in when its turn comes", function()
  local hero, dummy = duel()
  cast(hero, "bolt", dummy)
  local queued = cast(hero, "jab", dummy)
  expect(queued).is({ pending = true })
  expect(action(hero)).is("cast")

  wait("2s")
  expect(queued).accepted()
  expect(each(hits(), "time")).is({ 1234, 1234 })
end)

test("orders take effect at once", function()
  local hero, dummy = duel()
  fray.apply_effect(hero, dummy, "rot")
  fray.apply_effect(hero, hero, "might")
  boost(hero, "attack", 999)
  boost(hero, "attack", 20)
  expect(fray.attribute(hero, "attack")).is(180)
  expect(remaining(hero, "might")).is(math.huge)

  expect(wait_until(function()
    return total({ effect = "rot" }) == 60
  end)).is(3000)
  expect(remaining(dummy, "rot")).is(1000)

  set_health(dummy, "1%")
  expect(fray.health(dummy)).is(100)
  cast(hero, "jab", dummy)
  expect(deaths()).is({ { time = 3000, entity = dummy, killer = hero } })
  expect(motion(dummy)).is("dead")

  despawn(dummy)
  wait("1s")
  expect(cast(hero, "jab", dummy)).refused("no_target")
end)

for _, dice in ipairs({ false, true }) do
  test("blows crit and miss only with dice: " .. tostring(dice), { dice = dice }, function()
    local hero, dummy = duel()
    boost(hero, "crit", 1)
    cast(hero, "jab", dummy)
    boost(dummy, "dodge", 1)
    wait("1s")
    cast(hero, "jab", dummy)

    expect(each(hits(), "amount")).is(dice and { 200, 0 } or { 100, 100 })
  end)
end

test("a named scene has its starts and spawns", { scene = "den" }, function()
  expect(distance(spawn("hero"), { 5, 5 })).is(0)
  expect(distance(find("wolf"), { 30, 30 })).is(0)
  expect(#find_all("wolf")).is(2)
end)

test("a named scene can begin empty", { scene = "den", spawns = false }, function()
  expect(find_all("wolf")).is({})
end)

for _, minds in ipairs({ true, false }) do
  test("a wolf fights back only with its mind: " .. tostring(minds), { minds = minds }, function()
    local hero, wolf = spawn("hero"), spawn("wolf", { at = { 20, 0 } })
    cast(hero, "jab", wolf)
    wait("1s")

    expect(victim(wolf)).is(minds and hero or nil)
    expect(threat(hero, wolf)).is(minds and 50 or 0)
    expect(total({ target = hero })).is(minds and 500 or 0)
  end)
end

test("a patrol reaches each of its places", function()
  local wolf = spawn("wolf", { patrol = { { 10, 0 }, { 10, 10 } }, pause = "1s" })
  wait_until(function()
    return distance(wolf, { 10, 0 }) < 0.1
  end)
  wait_until(function()
    return distance(wolf, { 10, 10 }) < 0.1
  end)
  expect(victim(wolf)).is(nil)
end)

test("a spawn's yaw is an angle even if it is an entity's number, and `toward` is a place", function()
  local hero = spawn("hero")
  expect(fray.yaw(spawn("dummy", { at = { 5, 0 }, yaw = 2 }))).near(2)
  expect(fray.yaw(spawn("hero", { yaw = 1 }))).near(1)
  expect(fray.yaw(spawn("dummy", { at = { 5, 0 }, toward = hero }))).near(-math.pi / 2)
  expect(fray.yaw(spawn("hero", { toward = { 3, 3 } }))).near(math.pi / 4)

  aim(hero, "2rad")
  expect(fray.yaw(hero)).near(2)
end)

test("a walk goes at the entity's speed", function()
  local hero = spawn("hero", { yaw = "180deg" })
  expect(math.abs(fray.yaw(hero))).near(math.pi)

  walk(hero, { 10, 0 })
  expect(fray.now()).is(2000)
  expect(motion(hero)).is("idle")

  move(hero, { 10, 100 })
  wait("1s")
  expect(motion(hero)).is("move")
  stop(hero)
  wait("1s")
  expect(distance(hero, { 10, 5 })).near(0)
end)

test("a jump is a ballistic curve, and level ground has no ledge", function()
  local hero = spawn("hero")
  step_off(hero, "90deg")
  expect(motion(hero)).is("idle")

  -- Rising 1.2 m and falling back takes 0.693 s at a gravity of 20.
  jump(hero, { 10, 0 })
  expect(motion(hero)).is("jump")
  wait("1s")
  expect(distance(hero, { 5 * 0.693, 0 })).below(0.01)

  jump(hero)
  wait("1s")
  expect(distance(hero, { 5 * 0.693, 0 })).below(0.01)
  expect(#landings({ entity = hero })).is(2)
  expect(math.abs(landings()[1].fallen - 1.2)).below(0.001)
end)

test("a wall blocks sight, and a walk goes round it", { walls = { { 4, -10, 6, 10 } } }, function()
  local hero, dummy = spawn("hero"), spawn("dummy", { at = { 10, 0 } })
  expect(cast(hero, "jab", dummy)).refused("out_of_sight")

  walk(hero, dummy)
  expect(fray.now()).above(2 * math.sqrt(4 ^ 2 + 10 ^ 2) / 5 * 1000)
end)

test("a player sees those who are near", function()
  local hero, dummy = duel()
  expect(sees(hero, dummy)).is(true)
  place(dummy, { 200, 0 })
  expect(sees(hero, dummy)).is(false)
end)

for _, delay in ipairs({ 0, 200 }) do
  test("a crew boards, fits, aims, drives and leaves, with a delay of " .. delay, function()
    local cart, driver, gunner = spawn("cart"), spawn("hero"), spawn("hero")
    expect(board(driver, cart)).accepted()
    expect(board(gunner, cart, 1)).refused("no_seat")
    expect(board(gunner, cart, 2)).accepted()
    expect({ vehicle(gunner) }).is({ cart, 2 })
    expect(fit(gunner, "turret", "cannon")).accepted()
    aim(gunner, "90deg")
    expect(fray.yaw(gunner)).near(math.pi / 2)

    if delay > 0 then
      lag(driver, { delay = delay })
    end
    walk(driver, { 12.5, 0 })
    -- A second to turn, one to reach 5 m/s in 2.5 m, and two for the rest.
    expect(fray.now()).near(4000 + delay, 50)
    expect(distance(cart, { 12.5, 0 })).near(0)
    expect(suspicions()).is({})

    expect(alight(gunner)).accepted()
    expect(vehicle(gunner)).is(nil)
  end)
end

test("a lagged cast arrives after its delay, with its own hit list", function()
  local hero, dummy = duel()
  spawn("dummy", { at = { -3, 0 } })
  lag(hero, { delay = "130ms" })

  local verdict = cast(hero, "sweep", dummy)
  wait("129ms")
  expect(verdict.pending).is(true)
  wait("1ms")
  expect(verdict).accepted()
  expect(each(hits(), "target")).is({ dummy })
end)

test("a stall bunches casts, and one past the window makes them stale", function()
  local hero, dummy = duel()
  stall(hero, "1.2s")
  cast(hero, "jab", dummy)
  wait("1s")
  cast(hero, "jab", dummy)
  wait("1s")
  expect(each(hits(), "time")).is({ 1200, 1200 })
  expect(time_error(hero)).is(1000)

  stall(hero, "2.5s")
  local late = cast(hero, "jab", dummy)
  wait("3s")
  expect(late).refused("stale")
  expect(suspicions()).is({})
end)

test("jitter keeps commands in order, and gets nobody blamed", function()
  local hero, dummy = duel()
  lag(hero, { delay = "100ms", jitter = "400ms" })
  walk(hero, { 0, 20 })
  local began = fray.now()
  for _ = 1, 20 do
    cast(hero, "jab", dummy)
    wait("1s")
  end

  local delays = {}
  for at, time in ipairs(each(hits(), "time")) do
    delays[at] = time - began - (at - 1) * 1000
  end
  table.sort(delays)
  expect(#delays).is(20)
  expect(delays[1]).at_least(100)
  expect(delays[20]).at_most(500)
  expect(delays[20] - delays[1]).above(100)
  expect(suspicions()).is({})
end)

test("a clock that runs ahead is suspected", function()
  local hero, dummy = duel()
  lag(hero, { ahead = "500ms" })
  expect(cast(hero, "jab", dummy)).refused("bad_stamp")
  expect(suspicions()[1]).has({ entity = hero, refusal = "bad_stamp", score = 1 })
end)

test("an interruption is recorded", function()
  local hero, dummy = duel()
  cast(hero, "bolt", dummy)
  fray.interrupt(dummy, hero)
  expect(interruptions()).is({ { time = 0, source = dummy, caster = hero, skill = "bolt" } })
end)
