local function seated(character, archetype)
  local wagon = spawn("war_wagon")
  local rider = login(character, { archetype = archetype, at = { 1, 0 } })
  expect(board(rider, wagon, 1)).accepted()
  return wagon
end

test("a player is named after its character", function()
  expect(fray.property(login("李白"), "name")).is("李白")
end)

test("a bot gives its seat to a friend who asks from nearby", function()
  local wagon = seated("bot1", "mage")
  local ann = login("ann", { archetype = "knight", at = { 20, 0 } })
  expect(client_send(ann, "ask_for_seat", { name = "bot1" })).refused("declined")

  walk(ann, { 3, 0 })
  wait("4s")
  expect(client_send(ann, "ask_for_seat", { name = "bot1" })).accepted()
  expect(board(ann, wagon, 1)).accepted()
end)

test("a bot keeps its seat from an enemy", function()
  seated("bot1", "raider")
  local ann = login("ann", { archetype = "knight", at = { 3, 0 } })
  expect(client_send(ann, "ask_for_seat", { name = "bot1" })).refused("declined")
end)

test("a person keeps its seat", function()
  seated("bo", "mage")
  local ann = login("ann", { archetype = "knight", at = { 3, 0 } })
  expect(client_send(ann, "ask_for_seat", { name = "bo" })).refused("declined")
end)
