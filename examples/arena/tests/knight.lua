-- A knight has 42 attack and 60 armour. A wolf has 20 attack and 15 armour.
local STILL = { minds = false }

test("a strike is the knight's attack and 5 more, less armour", STILL, function()
  local knight = spawn("knight")
  local wolf = spawn("wolf", { at = { 2, 0 } })

  expect(cast(knight, "strike", wolf)).accepted()
  expect(total({ target = wolf })).near(47 * 100 / 115, 0.5)
  expect(cast(knight, "strike", wolf)).refused("global_cooldown")
end)

test("a cleave hits those in front and not the one behind", STILL, function()
  local knight = spawn("knight")
  local near = spawn("wolf", { at = { 2, 1 } })
  local far = spawn("wolf", { at = { 4, -1 } })
  spawn("wolf", { at = { -3, 0 } })

  cast(knight, "cleave", { 5, 0 })
  expect(each(hits(), "target")).is({ near, far })
end)

test("a shield bash interrupts, locks a school, and stops at a wall", { walls = { { 5, -5, 6, 5 } } }, function()
  local knight = spawn("knight")
  local witch = spawn("witch", { at = { 2, 0 } })

  cast(witch, "geyser", knight)
  wait("300ms")
  cast(knight, "shield_bash", witch)
  expect(interruptions()[1]).has({ caster = witch, skill = "geyser" })
  expect(action(witch)).is("stun")

  wait("2s")
  expect(distance(knight, witch)).near(5, 0.05)
  fray.recharge(witch, "geyser")
  expect(cast(witch, "geyser", knight)).refused("locked_out")
  expect(cast(witch, "hex", knight), "a spell of another school").accepted()
end)

test("stuns diminish", STILL, function()
  local knight = spawn("knight")
  local wolf = spawn("wolf", { at = { 2, 0 } })

  for _, length in ipairs({ 2000, 1000, 500, 0 }) do
    fray.apply_effect(knight, wolf, "daze")
    expect(remaining(wolf, "daze")).is(length)
    wait("3s")
  end
end)

test("a charge closes the gap and takes a wolf off the mage", function()
  local mage = spawn("mage", { at = { 12, 2 } })
  local wolf = spawn("wolf", { at = { 12, 0 } })
  local knight = spawn("knight")
  fray.damage(mage, wolf, 100)
  expect(victim(wolf)).is(mage)

  expect(cast(knight, "charge", wolf)).accepted()
  expect(victim(wolf)).is(knight)
  wait("600ms")
  expect(distance(knight, wolf)).below(3)
end)

test("the banner strengthens allies near it until it is lowered", function()
  local knight = spawn("knight")
  local near = spawn("mage", { at = { 5, 0 } })
  local far = spawn("mage", { at = { 12, 0 } })

  cast(knight, "raise_banner")
  wait("10s")
  expect(fray.attribute(near, "strength")).is(6 * 1.2)
  expect(fray.attribute(far, "strength")).is(6)

  cast(knight, "raise_banner")
  wait("3s")
  expect(fray.attribute(near, "strength")).is(6)
end)

test("the tower shield's armour and spikes go when it is taken off", STILL, function()
  local knight = spawn("knight")
  local wolf = spawn("wolf", { at = { 2, 0 } })

  fray.damage(wolf, knight, 160)
  expect(total({ target = knight })).is(100)
  expect(total({ target = wolf, effect = "spikes" })).is(10)

  fray.equip(knight, "off_hand", nil)
  fray.damage(wolf, knight, 139)
  expect(total({ target = knight })).is(200)
  expect(total({ target = wolf })).is(10)
end)

test("a lunge reaches a near wolf and a far one in the same time, and lands on the clip's hit", STILL, function()
  for row, metres in ipairs({ 3, 7 }) do
    local knight = spawn("knight", { at = { 0, 20 * row } })
    local wolf = spawn("wolf", { at = { metres, 20 * row } })

    expect(cast(knight, "lunge", wolf)).accepted()
    wait("349ms")
    expect(#hits({ target = wolf })).is(0)
    wait("1ms")
    expect(#hits({ target = wolf })).is(1)
    expect(distance(knight, wolf)).near(1.5)

    wait("50ms")
    expect(playing(knight)).has({ action = "thrust", at = 350, held = true })
  end
end)

test("a bleeding knight limps until the wound closes, and a dead one lies still", function()
  local knight = spawn("knight")
  expect(playing(knight).action).is("idle")

  fray.apply_effect(nil, knight, "bleed")
  move(knight, { 80, 0 })
  wait("1s")
  expect(playing(knight).action).is("limp")
  wait("6s")
  expect(playing(knight).action).is("run")

  fray.damage(nil, knight, 10000)
  wait("2s")
  expect(playing(knight)).has({ action = "death", frame = 3, held = true })
end)
