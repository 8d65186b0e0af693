return {
  message = {
    -- Counts, and travels in the same tick: only the handover can carry the new count.
    step = function(player, step)
      fray.set_property(player, "count", fray.property(player, "count") + 1)
      fray.set_property(player, "digest", (fray.property(player, "digest") * 31 + step.token) % 1000000007)
      fray.travel(player, step.to)
      return true
    end,

    -- Names every character in the scene, with a connection or without.
    roll = function(watcher, roll)
      local present = {}
      for _, player in ipairs(fray.players()) do
        present[fray.character(player)] = tostring(player)
      end
      fray.send(watcher, "roll", { asked = roll.asked, present = present })
      return true
    end,
  },
}
