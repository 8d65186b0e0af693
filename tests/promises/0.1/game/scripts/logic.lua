-- Names, a greeting, a bag, seats that bots give up, and the end of the crypt.
local bag = require "bag"

local EARSHOT = 8

---@type fray.Logic
return {
  create = function(player)
    bag.add(player, "potion", 1)
  end,

  load = function(_, data, version)
    if version < 2 then
      data.bag = { potion = (data.potions or 0) > 0 and data.potions or nil }
      data.potions = nil
    end
  end,

  grant = function(player, _, order)
    return type(order) == "table" and bag.add(player, order.item, order.count)
  end,

  enter = function(player)
    local name = fray.character(player)
    fray.set_property(player, "name", name)

    if name:sub(1, 3) == "bot" and tonumber(name:sub(4)) then
      fray.set_property(player, "gives_way", true)
    elseif fray.scene() == "arena" then
      fray.send(player, "say", { text = "Follow the road to the ogre, or take a wagon" })
    end
  end,

  timer = {
    collapse = function()
      fray.end_instance()
    end,
  },

  message = {
    use = function(player, body)
      local used, why = bag.use(player, body.item)
      if used == false then
        return false, why
      end
      fray.send(player, "used", { item = body.item })
    end,

    ask_for_seat = function(player, body)
      local rider = fray.player(body.name)
      if not rider or not fray.property(rider, "gives_way") or not fray.side(rider).crew then
        return false
      end
      local near = fray.alive(player) and fray.distance(player, rider) <= EARSHOT
      if not near or fray.stance(player, rider) ~= "friendly" then
        return false
      end

      -- A rider who is teleported goes alone.
      fray.teleport(rider, fray.position(player))
    end,
  },
}
