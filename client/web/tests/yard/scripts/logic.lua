-- luacheck: std fray
return {
  enter = function(player)
    fray.set_property(player, "name", fray.character(player))
    fray.set_property(player, "gives_way", fray.character(player) == "squire")
  end,

  message = {
    ask_for_seat = function(player, body)
      fray.teleport(fray.player(body.name), fray.position(player))
    end,
  },
}
