-- The wagon has 50 attack. It faces +z, so its left gunner, in seat 2, aims toward +x.
local STILL = { minds = false }

local function crewed_wagon()
  local wagon = spawn("war_wagon")
  local crew = {}
  for seat = 1, 4 do
    crew[seat] = spawn("knight", { at = { 2, 0 } })
    expect(board(crew[seat], wagon, seat)).accepted()
  end
  return wagon, crew
end

test("it seats four of one side", function()
  local wagon = spawn("war_wagon")
  expect(board(spawn("knight", { at = { 2, 0 } }), wagon)).accepted()
  expect(board(spawn("raider", { at = { 2, 0 } }), wagon)).refused("no_target")

  for _ = 2, 4 do
    expect(board(spawn("mage", { at = { 2, 0 } }), wagon)).accepted()
  end
  expect(board(spawn("mage", { at = { 2, 0 } }), wagon)).refused("no_seat")
end)

test("it gathers speed, and carries its crew", function()
  local wagon, crew = crewed_wagon()

  move(crew[1], { 0, 100 })
  wait("1s")
  expect(distance(wagon, { 0, 0 })).near(6 / 2, 0.7)
  wait("4s")
  expect(distance(wagon, { 0, 0 })).near(8 * 5 - 8 * 8 / (2 * 6), 1)
  expect(distance(wagon, crew[4])).near(1.3)
end)

test("a gunner shoots with the wagon's attack, and only to its own side", STILL, function()
  local _, crew = crewed_wagon()
  local wolf = spawn("wolf", { at = { 12, 0 } })
  boost(wolf, "armour", -15)

  expect(cast(crew[2], "bolt", { -12, 0 })).refused("not_facing")
  expect(cast(crew[2], "strike", wolf)).refused("unknown_skill")
  expect(cast(crew[2], "bolt", wolf)).accepted()
  wait("1s")
  expect(hits()[1]).has({ source = crew[2], target = wolf, amount = 50 })
end)

test("a gunner fits a mortar, which shoots over a wall", { minds = false, walls = { { 6, -5, 7, 5 } } }, function()
  local _, crew = crewed_wagon()
  local wolf = spawn("wolf", { at = { 15, 0 } })

  expect(fit(crew[3], "left_turret", "mortar"), "another gunner's slot").refused("no_slot")
  expect(fit(crew[2], "left_turret", "mortar")).accepted()
  expect(cast(crew[2], "bolt", { 4, 0 })).refused("unknown_skill")
  expect(cast(crew[2], "shell", wolf)).accepted()
  wait("2s")
  expect(total({ target = wolf })).near(60 * 100 / 115, 0.5)
end)

test("its driver cannot be hit, and its passenger can", function()
  local _, crew = crewed_wagon()
  local witch = spawn("witch", { at = { 10, 0 } })

  expect(cast(witch, "hex", crew[1])).refused("no_target")
  expect(cast(witch, "hex", crew[4])).accepted()
  expect(hits({ target = crew[1] })).is({})
end)

test("its crew are set down unhurt when it is wrecked", function()
  local wagon, crew = crewed_wagon()

  set_health(wagon, 0)
  for _, knight in ipairs(crew) do
    expect(motion(knight)).is("idle")
    expect(fray.health(knight)).is(560)
  end
end)

test("its crew are set down when its driver leaves", function()
  local _, crew = crewed_wagon()

  alight(crew[1])
  expect(vehicle(crew[3])).is(nil)
end)
