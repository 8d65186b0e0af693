---@type fray.Logic
return {
  message = {
    go = function(player, body)
      fray.teleport(player, body.x, body.y, body.z)
    end,

    where = function(player)
      fray.send(player, "here", { fray.position(player) })
    end,

    motto = function(player, body)
      fray.set_property(player, "motto", body.text)
    end,

    echo = function(player, body)
      fray.send(player, "echo", body.data)
    end,
  },
}
