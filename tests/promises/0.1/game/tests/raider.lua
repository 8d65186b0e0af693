-- A raider has 50 attack.
local STILL = { minds = false }

local function unarmoured_wolf(at)
  local wolf = spawn("wolf", { at = at })
  boost(wolf, "armour", -15)
  return wolf
end

test("a flurry follows only a gash, within three seconds", STILL, function()
  local raider = spawn("raider")
  local wolf = unarmoured_wolf({ 2, 0 })
  expect(cast(raider, "flurry", wolf)).refused("combo")

  cast(raider, "gash", wolf)
  wait("3001ms")
  expect(cast(raider, "flurry", wolf)).refused("combo")

  cast(raider, "gash", wolf)
  wait("1s")
  expect(cast(raider, "flurry", wolf)).accepted()
  wait("1s")
  expect(each(hits({ skill = "flurry" }), "amount")).is({ 20, 20, 40 })
  expect(each(hits({ skill = "flurry" }), "time")).is({ 4001, 4301, 4701 })
end)

test("two raiders each keep their own bleed", STILL, function()
  local wolf = unarmoured_wolf({ 2, 0 })

  cast(spawn("raider"), "gash", wolf)
  cast(spawn("raider"), "gash", wolf)
  wait("10s")
  expect(#hits({ effect = "bleed" })).is(6)
end)

test("a skewer is critical below a third of health, and the fang heals for a tenth", STILL, function()
  local raider = spawn("raider")
  local wolf = unarmoured_wolf({ 5, 0 })
  set_health(wolf, 130)
  set_health(raider, 100)

  cast(raider, "skewer", wolf)
  expect(hits({ skill = "skewer" })[1]).has({ crit = true, amount = 83 })
  expect(fray.health(raider)).is(108)
end)

test("a hook drags in the first that it meets", STILL, function()
  local raider = spawn("raider")
  local first = spawn("wolf", { at = { 9, 0 } })
  local second = spawn("wolf", { at = { 12, 0 } })

  cast(raider, "hook", { 15, 0 })
  wait("1s")
  expect(distance(raider, first)).near(2)
  expect(distance(raider, second)).near(12)
end)

test("a roll has two charges, and goes as far as its animation", function()
  local raider = spawn("raider")

  for _ = 1, 2 do
    expect(cast(raider, "roll", { 100, 0 })).accepted()
    wait("1s")
  end
  expect(cast(raider, "roll")).refused("cooldown")
  expect(distance(raider, { 0, 0 })).near(2 * 5 * 1.3)
end)

test("a vanished raider is not sent to an enemy until it strikes", function()
  local raider = spawn("raider")
  local knight = spawn("knight", { at = { 2, 0 } })

  cast(raider, "vanish")
  wait("1s")
  expect(sees(knight, raider)).is(false)
  expect(cast(knight, "strike", raider)).refused("no_target")

  cast(raider, "gash", knight)
  wait("50ms")
  expect(sees(knight, raider)).is(true)
end)
