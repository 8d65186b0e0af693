local function slay(hero, archetype)
  local victim = spawn(archetype, { at = { 10, 0 } })
  set_health(victim, 1)
  expect(cast(hero, "spark", victim)).accepted()
  wait("0.5s")
end

test("two rats make a level, with its growth, skill and staff", { minds = false }, function()
  local ann = login("ann")
  slay(ann, "rat")
  expect(fray.property(ann, "experience")).is(50)
  expect(cast(ann, "fireball", spawn("rat", { at = { 5, 0 } }))).refused()

  slay(ann, "rat")
  expect(fray.level(ann)).is(2)
  expect(fray.attribute(ann, "max_health")).is(100 + 25)
  expect(fray.attribute(ann, "attack")).is(20 + 4 + 6)
  expect(fray.gear(ann, "weapon")).is("oak_staff")
  expect(cast(ann, "fireball", spawn("boar", { at = { 5, 0 } }))).accepted()
end)

test("one kill may bring two levels, and each is announced", { minds = false }, function()
  local ann = login("ann")
  slay(ann, "rat")
  slay(ann, "boar")

  expect(each(messages({ entity = ann, name = "level_up", to = "all" }), "body")).is({ { level = 2 }, { level = 3 } })
end)

test("a level and its rewards outlast a logout", { minds = false }, function()
  local ann = login("ann")
  slay(ann, "boar")
  ann = relog(ann)

  expect(fray.level(ann)).is(2)
  expect(fray.property(ann, "experience")).is(250)
  expect(fray.rank(ann, "fireball")).is(1)
end)
