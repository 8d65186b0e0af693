-- Passes whatever a client sends on to everyone else, to the store and to GameState.
GameState.kinds = { 1, 2.5, true, "text", { nested = {} } }

---@type fray.Logic
return {
  message = {
    note = function(player, body)
      fray.set_property(player, "note", body)
      fray.send(player, "noted", body)
      GameState.last = body
    end,
  },
}
