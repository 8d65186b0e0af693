-- What the arena adds for people who play it in a browser: names, a greeting, seats that bots give up, and
-- the end of the crypt.
local EARSHOT = 8

---@type fray.Logic
return {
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
