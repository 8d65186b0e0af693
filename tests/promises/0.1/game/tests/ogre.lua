-- The ogre has 8,000 health and 60 attack.
local function fight()
  local ogre = spawn("ogre")
  local knight = spawn("knight", { at = { 4, 0 } })
  boost(knight, "max_health", 100000)
  set_health(knight, "100%")
  return ogre, knight
end

test("in its first phase the ogre only smashes, and cannot be stunned", function()
  local ogre, knight = fight()

  cast(knight, "shield_bash", ogre)
  expect(hits({ effect = "daze" })[1]).has({ immune = true })
  wait("20s")
  expect(#casts({ caster = ogre })).at_least(9)
  expect(#casts({ caster = ogre, skill = "smash" })).is(#casts({ caster = ogre }))
end)

test("at half health it throws the knight off, calls two wolves, and uses all it has", function()
  local ogre, knight = fight()
  wait("1s")

  set_health(ogre, 4001)
  fray.equip(knight, "off_hand", nil)
  wait("1s")
  expect(fray.phase(ogre)).is(1)

  set_health(ogre, 4000)
  wait_until(function()
    return motion(knight) == "knockback"
  end, "1s")
  expect(fray.phase(ogre)).is(2)
  expect(#find_all("wolf")).is(2)

  wait("20s")
  expect(#casts({ skill = "quake" })).at_least(2)
  expect(#casts({ skill = "boulder" })).at_least(2)
  -- Half as much again, against 39 armour.
  local smashes = hits({ skill = "smash" })
  expect(smashes[#smashes].amount).near(60 * 1.5 * 100 / 139, 0.5)
end)

test("left alone, it is whole and calm again, and its wolves are gone", function()
  local ogre, knight = fight()
  set_health(ogre, "40%")
  wait("2s")
  expect(fray.phase(ogre)).is(2)

  despawn(knight)
  wait("15s")
  expect(fray.phase(ogre)).is(1)
  expect(fray.health(ogre)).is(8000)
  expect(fray.stacks(ogre, "enraged")).is(0)
  expect(find_all("wolf")).is({})
end)
