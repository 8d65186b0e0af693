-- A post office whose letters mostly expire, which leaves a few survivors in every page of the heap.
GameState.boxes = {}
GameState.sent = 0

local BOXES = 2000

return {
  notice = {
    post = function(_, count)
      for _ = 1, count do
        local owner = math.random(BOXES)
        local box = GameState.boxes["player " .. owner] or {}
        GameState.sent = GameState.sent + 1
        box[#box + 1] = {
          from = "player " .. math.random(BOXES),
          gold = math.random(1000),
          text = GameState.sent .. string.rep(" gg", math.random(10, 100)),
        }
        GameState.boxes["player " .. owner] = box
      end
    end,

    expire = function(_, order)
      for owner = order.first, order.last do
        local kept = {}
        for _, letter in ipairs(GameState.boxes["player " .. owner] or {}) do
          if math.random() < order.keep then
            kept[#kept + 1] = letter
          end
        end
        GameState.boxes["player " .. owner] = kept
      end
    end,

    numbers = function(_, count)
      GameState.scores = {}
      for each = 1, count do
        GameState.scores["player " .. each] = math.random() * 1000
      end
    end,

    tables = function(_, count)
      GameState.scores = {}
      for each = 1, count do
        GameState.scores["player " .. each] = { kills = math.random(100), deaths = math.random(100), rating = 1500.5 }
      end
    end,
  },
}
