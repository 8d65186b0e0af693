-- Counts aloud once a second from the first login, and keeps whatever services send.
GameState.count = 0
GameState.hoard = {}

return {
  enter = function()
    fray.after(nil, "1s", "count")
  end,

  timer = function()
    GameState.count = GameState.count + 1
    fray.broadcast("count", GameState.count)
    fray.after(nil, "1s", "count")
  end,

  notice = function(_, _, body)
    table.insert(GameState.hoard, body)
  end,
}
