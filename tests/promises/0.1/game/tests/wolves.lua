test("the northern pack walks its whole patrol", { scene = "arena" }, function()
  local wolf = find("wolf")

  for _, corner in ipairs({ { 74, 8 }, { 64, 26 }, { 54, 8 } }) do
    wait_until(function()
      return distance(wolf, corner) < 2
    end, "30s")
  end
end)

test("a wolf attacks one who comes near, and its pack joins in", function()
  local wolf = spawn("wolf")
  local packmate = spawn("wolf", { at = { -6, 0 } })
  local knight = spawn("knight", { at = { 12, 0 } })
  wait("3s")
  expect(victim(wolf)).is(nil)

  walk(knight, { 7, 0 })
  wait("4s")
  expect(victim(wolf)).is(knight)
  expect(total({ source = packmate, target = knight })).above(0)
end)

test("a wolf drawn past its leash goes home, heals and takes up its patrol", function()
  local wolf = spawn("wolf", { patrol = { { 0, 10 }, { 0, 0 } } })
  local mage = spawn("mage", { at = { 15, 0 } })
  fray.damage(mage, wolf, 200)

  move(mage, { 60, 0 })
  wait_until(function()
    return fray.health(wolf) == 400
  end, "15s")
  expect(victim(wolf)).is(nil)
  expect(distance(wolf, { 0, 0 })).below(3)

  wait_until(function()
    return distance(wolf, { 0, 10 }) < 1
  end, "15s")
end)

test("a wolf turns on a mage at range only past 130% of the knight's threat", function()
  local wolf = spawn("wolf")
  local knight = spawn("knight", { at = { 2, 0 } })
  local mage = spawn("mage", { at = { 15, 0 } })

  fray.equip(knight, "off_hand", nil) -- Its spikes would add threat.
  fray.damage(knight, wolf, 100, { pure = true })
  fray.damage(mage, wolf, 130, { pure = true })
  expect(victim(wolf)).is(knight)

  fray.damage(mage, wolf, 1, { pure = true })
  expect(victim(wolf)).is(mage)
end)
