test("a name that is too long is refused", function()
  expect({ login(("a"):rep(25)) }).is({ nil, "that name is too long" })
end)

test("the guild service gives a tag, changes it and takes it away", function()
  local ann = login("ann")
  expect(fray.property(ann, "name")).is("ann")

  answer(calls({ service = "guilds", character = "ann" })[1], { tag = "OAK" })
  expect(fray.property(ann, "guild_tag")).is("OAK")
  notify("guild", { tag = "ELM" }, ann)
  expect(fray.property(ann, "guild_tag")).is("ELM")
  notify("guild", nil, ann)
  expect(fray.property(ann, "guild_tag")).is(nil)
end)

test("the saved tag stays while the guild service is down", function()
  local ann = login("ann", { saved = { guild_tag = "OAK" } })
  answer(calls({ service = "guilds" })[1], nil, "down")

  expect(fray.property(ann, "guild_tag")).is("OAK")
end)

test("going home takes two seconds", { scene = "village", spawns = false }, function()
  local ann = login("ann", { at = { 60, 20 } })
  expect(client_send(ann, "go_home")).accepted()
  wait("1999ms")
  expect(client_send(ann, "go_home")).refused()
  expect(distance(ann, { 10, 20 })).is(50)

  wait("1ms")
  expect(distance(ann, { 10, 20 })).is(0)
end)
