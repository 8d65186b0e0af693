test("a new hero has one potion, which heals once", function()
  local ann = login("ann")
  set_health(ann, 10)

  expect(client_send(ann, "use", { item = "potion" })).accepted()
  expect(client_send(ann, "use", { item = "potion" })).has({ refusal = "declined", explanation = "You have none" })
  expect(fray.health(ann)).is(70)
  expect(fray.property(relog(ann), "bag")).is({})
end)

test("the dead keep their potions", function()
  local ann = login("ann")
  set_health(ann, 0)

  expect(client_send(ann, "use", { item = "potion" })).refused()
  expect(fray.property(ann, "bag")).is({ potion = 1 })
end)

test("a message that does not fit its row never reaches the logic", function()
  expect(client_send(login("ann"), "use", { item = 7 })).refused("bad_value")
end)

test("an order is given once, however often the shop tries", function()
  local order = { item = "potion", count = 2 }
  expect(grant("ann", "order-1", order)).is("absent")

  local ann = login("ann")
  expect(grant(ann, "order-1", { item = "pony", count = 1 })).is("declined")
  expect(grant(ann, "order-1", order)).is("given")
  ann = relog(ann)
  expect(grant(ann, "order-1", order)).is("repeated")
  expect(fray.property(ann, "bag")).is({ potion = 3 })
end)

test("potions from version 1 move into the bag", function()
  local ann = login("ann", { saved = { potions = 4 }, data_version = 1 })
  expect(fray.property(relog(ann), "bag")).is({ potion = 4 })

  local bob = login("bob", { saved = { potions = 0 }, data_version = 1 })
  expect(fray.property(bob, "bag")).is({})
end)
