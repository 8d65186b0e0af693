return {
  enter = function(player)
    fray.set_property(player, "name", fray.character(player))
  end,
}
