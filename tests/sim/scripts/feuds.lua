-- Damage that depends on all that a move must keep: nested, shared and cyclic tables, lists, and the order of `pairs`.
GameState.fighters = {}
GameState.recent = {}

local function fighter(entity)
  local name = "fighter " .. entity
  GameState.fighters[name] = GameState.fighters[name] or { casts = 0, fury = 0.1, root = GameState }
  return GameState.fighters[name]
end

return {
  value = function(blow)
    local source, target = fighter(blow.source), fighter(blow.target)
    source.casts = source.casts + 1
    source.rival = target
    target.rival = source

    table.insert(source.root.recent, source)
    if #GameState.recent > 5 then
      table.remove(GameState.recent, 1)
    end
    for _, each in ipairs(GameState.recent) do
      each.rival.fury = each.rival.fury + math.random()
    end

    local amount = 0
    for _, each in pairs(GameState.fighters) do
      amount = (amount * 3 + each.fury * 10 + #tostring(each.casts)) % 200
    end
    return amount
  end,
}
