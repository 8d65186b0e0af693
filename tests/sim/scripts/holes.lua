-- From its first blow on, GameState holds a list with a hole.
return {
  value = function()
    GameState.ranks = { "gold", nil, "bronze" }
    return 50
  end,
}
