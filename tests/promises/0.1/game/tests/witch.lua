-- A witch has 50 attack.
local STILL = { minds = false }

test("a hex jumps twice and halves each time, or three times with its talent", STILL, function()
  local witch = spawn("witch")
  local first = spawn("wolf", { at = { 10, 0 } })
  for x = 15, 30, 5 do
    spawn("wolf", { at = { x, 0 } })
  end

  cast(witch, "hex", first)
  expect(each(hits(), "amount")).is({ 40, 20, 10 })

  forget()
  fray.set_talent(witch, "forked_hex")
  wait("1s")
  cast(witch, "hex", first)
  expect(each(hits(), "amount")).is({ 40, 20, 10, 5 })
end)

test("a scream sends an enemy running until it is hurt", function()
  local witch = spawn("witch")
  local knight = spawn("knight", { at = { 2, 0 } })

  cast(witch, "scream")
  wait("1s")
  expect(action(knight)).is("fear")
  expect(distance(witch, knight)).above(5)

  cast(witch, "hex", knight)
  expect(action(knight)).is("none")
end)

test("mending heals three times, and lifts a chill", function()
  local witch = spawn("witch")
  local raider = spawn("raider", { at = { 5, 0 } })
  set_health(raider, 100)
  fray.apply_effect(spawn("mage"), raider, "chill")

  cast(witch, "mend", raider)
  wait("1.5s")
  expect(fray.health(raider)).is(100 + 3 * 25)
  expect(fray.stacks(raider, "chill")).is(0)
end)

test("a raised ally gets up where it fell, with half its health", function()
  local witch = spawn("witch")
  local raider = spawn("raider", { at = { 30, 0 } })
  place(raider, { 5, 0 })
  expect(cast(witch, "raise", raider)).refused("no_target")

  set_health(raider, 0)
  cast(witch, "raise", raider)
  wait("10s")
  expect(fray.health(raider)).is(240)
  expect(distance(witch, raider)).near(5)
end)

test("an imp goes for what its witch attacks, and leaves after fifteen seconds", function()
  local witch = spawn("witch")
  local knight = spawn("knight", { at = { 15, 0 } })

  cast(witch, "call_imp")
  wait("1s")
  cast(witch, "hex", knight)
  wait("5s")
  expect(total({ source = find("imp"), target = knight })).above(0)

  wait("9s")
  expect(find_all("imp")).is({})
end)
