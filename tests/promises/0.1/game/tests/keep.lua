-- The keep's rampart is 4 m high and runs along z 74 to 78, over the gate at x 64. The bridge before it is 2.8 m high.
local EMPTY = { scene = "arena", spawns = false }

test("three blows of a wagon's ram break the gate, and the way in is open", EMPTY, function()
  local wagon = spawn("war_wagon", { at = { 64, 70 } })
  local driver = spawn("knight", { at = { 62, 70 } })
  local mage = spawn("mage", { at = { 67, 71 } })
  expect(board(driver, wagon)).accepted()

  for _ = 1, 3 do
    expect(fray.closed("gate")).is(true)
    expect(cast(driver, "ram")).accepted()
    wait("5s")
  end
  expect(each(switches({ blocker = "gate" }), "closed")).is({ false })

  walk(mage, { 64, 84 })
  expect(fray.inside(mage, "courtyard")).is(true)
end)

test("fire does nothing to the gate, and a sword would take over five minutes", EMPTY, function()
  local gate = fray.keeper("gate")
  local knight = spawn("knight", { at = { 64, 72 } })

  expect(cast(spawn("mage", { at = { 64, 71 } }), "fireball", gate)).accepted()
  wait("3s")
  expect(fray.health(gate)).is(6000)

  for _ = 1, 10 do
    expect(cast(knight, "strike", gate)).accepted()
    wait("1s")
  end
  expect(total({ target = gate })).above(0)
  expect(total({ target = gate })).below(6000 / 30)
end)

test("the gate is rebuilt after two minutes, and puts out whoever is in it", EMPTY, function()
  set_health(fray.keeper("gate"), 0)
  local knight = spawn("knight", { at = { 64, 74.4 } })

  wait("2min")
  expect(fray.closed("gate")).is(true)
  expect(distance(knight, { 64, 73.7 })).below(0.3)
end)

test("the stairs lead from the courtyard to the rampart over the gateway", EMPTY, function()
  local knight = spawn("knight", { at = { 64, 84 } })

  walk(knight, { 64, 4, 76 })
  expect(select(2, fray.position(knight))).near(4, 0.1)
  expect(each(crossings({ entity = knight, entered = true }), "region")).is({ "courtyard", "rampart" })
end)

test("a fireball reaches the rampart from below, and a sword does not", EMPTY, function()
  local witch = spawn("witch", { at = { 52, 4, 75.2 } })

  expect(cast(spawn("knight", { at = { 52, 72.8 } }), "strike", witch)).refused("out_of_range")
  expect(cast(spawn("mage", { at = { 46, 66 } }), "fireball", witch)).accepted()
  wait("3s")
  expect(total({ target = witch, skill = "fireball" })).above(0)
end)

test("a cleave under the bridge misses someone on it", EMPTY, function()
  local above = spawn("raider", { at = { 65, 2.8, 67 } })
  local beneath = spawn("raider", { at = { 65, 67 } })

  expect(cast(spawn("knight", { at = { 63, 67 } }), "cleave", beneath)).accepted()
  wait("1s")
  expect(total({ target = beneath })).above(0)
  expect(hits({ target = above })).is({})
end)

test("the wolves in the keep come out only once the gate is open", { scene = "arena" }, function()
  local knight = spawn("knight", { at = { 64, 71 } })
  local wolf = spawn("wolf", { at = { 64, 78.5 } })
  wait("3s")
  expect(victim(wolf)).is(nil)

  fray.open("gate")
  wait("3s")
  expect(total({ source = wolf, target = knight })).above(0)
end)
