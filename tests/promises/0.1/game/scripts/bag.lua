-- The property `bag`, and what its items do.
local bag = {}

local ITEMS = {
  potion = function(player)
    fray.heal(player, player, 60, { pure = true })
  end,
}

local function change(player, item, by)
  local counts = fray.property(player, "bag")
  local count = (counts[item] or 0) + by
  counts[item] = count > 0 and count or nil
  fray.set_property(player, "bag", counts)
end

--- Returns false for what is no item, or no count.
function bag.add(player, item, count)
  if not ITEMS[item] or math.type(count) ~= "integer" or count < 1 then
    return false
  end
  change(player, item, count)
  return true
end

--- Returns false and why, unless the player is alive and has one.
function bag.use(player, item)
  if not fray.alive(player) then
    return false, "You are dead"
  elseif not fray.property(player, "bag")[item] then
    return false, "You have none"
  end
  change(player, item, -1)
  ITEMS[item](player)
  return true
end

return bag
