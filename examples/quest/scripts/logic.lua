-- The game around the combat. ../main.cpp provides the services "guilds" and "shop".
local bag = require "bag"
local levels = require "levels"

local LONGEST_NAME = 24
local HOME = { 10, 0, 20 }
local JOURNEY = fray.millis("2s")

local function set_guild(player, guild)
  if fray.exists(player) then
    fray.set_property(player, "guild_tag", guild and guild.tag)
  end
end

---@type fray.Logic
return {
  admit = function(applicant)
    if #applicant.character > LONGEST_NAME then
      return false, "that name is too long"
    end
  end,

  create = function(player)
    fray.set_property(player, "name", fray.character(player))
    bag.add(player, "potion", 1)
  end,

  load = function(_, data, version)
    if version < 2 then
      data.bag = { potion = (data.potions or 0) > 0 and data.potions or nil }
      data.potions = nil
    end
  end,

  enter = function(player)
    fray.call(player, "guilds")
    -- The shop then grants all that the character has bought. What it has had already is not given again.
    fray.call(player, "shop")
  end,

  kill = function(killer, victim)
    if fray.character(killer) then
      levels.earn(killer, fray.property(victim, "bounty"))
    end
  end,

  grant = function(player, _, order)
    return type(order) == "table" and bag.add(player, order.item, order.count)
  end,

  message = {
    use = function(player, body)
      return bag.use(player, body.item)
    end,

    go_home = function(player)
      if not fray.alive(player) or fray.now() < (fray.recall(player, "home_at") or 0) then
        return false
      end
      fray.remember(player, "home_at", fray.now() + JOURNEY)
      fray.after(player, JOURNEY, "home")
    end,
  },

  timer = {
    home = function(player)
      if fray.alive(player) then
        fray.teleport(player, table.unpack(HOME))
      end
    end,
  },

  reply = {
    guilds = function(answer)
      if not answer.error then
        set_guild(answer.entity, answer.body)
      end
    end,
  },

  notice = {
    guild = set_guild,
  },
}
