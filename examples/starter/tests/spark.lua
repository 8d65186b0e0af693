test("a spark deals half the mage's attack and 5 more, less armour", function()
  local mage = spawn("mage")
  local dummy = spawn("dummy", { at = { 10, 0 } })

  expect(cast(mage, "spark", dummy)).accepted()
  expect(fray.health(dummy)).is(2000 - 25 * 0.8)

  expect(cast(mage, "spark", dummy)).refused("global_cooldown")
  wait("1s")
  expect(cast(mage, "spark", dummy)).accepted()
end)
