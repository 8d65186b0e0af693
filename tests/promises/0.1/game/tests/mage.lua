-- A mage has 50 attack. Magic ignores armour.
local STILL = { minds = false }

test("a fireball is cast, flies, and leaves a burn", STILL, function()
  local mage = spawn("mage")
  local wolf = spawn("wolf", { at = { 10, 0 } })

  cast(mage, "fireball", wolf)
  wait("10s")
  -- 1.2 s to cast, and 10 m at 25 m/s.
  expect(each(hits(), "time")).is({ 1600, 2600, 3600, 4600, 5600 })
  expect(each(hits(), "amount")).is({ 60, 5, 5, 5, 5 })
end)

test("a fireball does a quarter more for each stack of burn", STILL, function()
  local mage = spawn("mage")
  local ogre = spawn("ogre", { at = { 10, 0 } })

  for _ = 1, 5 do
    cast(mage, "fireball", ogre)
    wait("2s")
  end
  expect(each(hits({ skill = "fireball" }), "amount")).is({ 60, 75, 90, 105, 105 })
end)

test("a rank, a talent and the target's gem each change a fireball", STILL, function()
  local mage = spawn("mage")
  local wolf = spawn("wolf", { at = { 10, 0 } })
  fray.learn(mage, "fireball", 2)
  fray.set_talent(mage, "quick_flames")
  fray.equip(wolf, "collar", "ruby")

  cast(mage, "fireball", wolf)
  expect(fray.resource(mage, "mana")).is(190 - 25 * 0.8)
  wait("1.5s")
  expect(hits()[1]).has({ time = 900 + 400, amount = (50 + 30) * 0.75 })
end)

test("a flame patch burns whoever stands in it, even after its mage has gone", STILL, function()
  local mage = spawn("mage")
  local wolf = spawn("wolf", { at = { 10, 0 } })

  cast(mage, "flame_patch", { 11, 0 })
  wait("1.5s")
  despawn(mage)
  wait("1s")
  place(wolf, { 20, 0 })
  wait("5s")
  expect(each(hits(), "amount")).is({ 10, 10 })
end)

test("a frost ring slows those in the ring and not in its hole", STILL, function()
  local mage = spawn("mage")
  local inside = spawn("wolf", { at = { 2, 0 } })
  local caught = spawn("wolf", { at = { 8, 0 } })

  cast(mage, "frost_ring")
  expect(fray.attribute(inside, "speed")).is(6)
  expect(fray.attribute(caught, "speed")).is(6 * 0.6)
end)

test("a barrier takes 80 damage", STILL, function()
  local mage = spawn("mage")

  cast(mage, "barrier")
  fray.damage(nil, mage, 100, { pure = true })
  expect(hits()[1]).has({ absorbed = 80, amount = 20 })
end)

test("a blink goes backward, and not through a wall", { walls = { { -6, -5, -5, 5 } } }, function()
  local mage = spawn("mage")

  cast(mage, "blink", { 1, 0 })
  expect(distance(mage, { -5, 0 })).below(0.05)
end)

test("lag costs a mage no casts", STILL, function()
  local mage = spawn("mage")
  local ogre = spawn("ogre", { at = { 10, 0 } })
  lag(mage, { delay = "150ms", jitter = "300ms" })

  for _ = 1, 10 do
    cast(mage, "fireball", ogre)
    wait("1.2s")
  end
  wait("3s")
  expect(#hits({ skill = "fireball" })).is(10)
  expect(suspicions()).is({})
end)
