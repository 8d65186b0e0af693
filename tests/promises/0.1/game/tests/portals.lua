test("a wagon is driven to the meadow with its riders", { scene = "arena", spawns = false }, function()
  local wagon = spawn("war_wagon", { at = { 14, 31 }, yaw = "-90deg" })
  local driver = login("ann", { archetype = "knight", at = { 14, 33 } })
  local gunner = login("bo", { archetype = "mage", at = { 14, 29 } })
  expect(board(driver, wagon, 1)).accepted()
  expect(board(gunner, wagon, 2)).accepted()

  walk(driver, { 5, 31 })
  expect(#travels()).is(1)
  expect(travels()[1]).has({ entity = wagon, scene = "meadow", x = 12, z = 24 })
end)

test("a party shares a crypt, and a stranger has its own", { scene = "arena", spawns = false }, function()
  for _, name in ipairs({ "ann", "bo", "cy" }) do
    local player = login(name, { archetype = "knight", at = { 10, 65 } })
    fray.set_side(player, { party = name ~= "cy" and 7 })
    walk(player, { 3.5, 65 })
  end
  expect(each(travels({ scene = "crypt" }), "instance")).is({ "party:7", "party:7", "player:cy" })
end)

test("the crypt falls in five seconds after the wight", { scene = "crypt" }, function()
  login("ann", { archetype = "knight" })
  set_health(find("wight"), 0)
  wait("4.9s")
  expect(endings()).is({})

  wait("100ms")
  expect(#endings()).is(1)
end)

test("one knight can beat the wight", { scene = "crypt" }, function()
  local ann, wight = login("ann", { archetype = "knight", at = { 30.5, 12 } }), find("wight")
  for _ = 1, 60 do
    if fray.alive(wight) then
      cast(ann, "strike", wight)
      wait("1s")
    end
  end
  expect(deaths()).is({ { time = deaths()[1].time, entity = wight, killer = ann } })
end)
