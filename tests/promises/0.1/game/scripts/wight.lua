-- The crypt falls in soon after its keeper. The timer is in logic.lua.
return {
  die = function()
    fray.broadcast("say", { text = "The wight is dead, and the crypt is falling in" })
    fray.after(nil, "5s", "collapse")
  end,
}
