-- Experience, and what each level brings besides its archetype's growth.
local levels = {}

local LADDER = {
  { experience = 0 },
  { experience = 100, skill = "fireball", weapon = "oak_staff" },
  { experience = 300 },
  { experience = 600 },
  { experience = 1000 },
}

local function reach(player, level)
  local rung = LADDER[level]
  fray.set_level(player, level)
  if rung.skill then
    fray.learn(player, rung.skill)
  end
  if rung.weapon then
    fray.equip(player, "weapon", rung.weapon)
  end
  fray.send(player, "level_up", { level = level }, { to = "all" })
end

function levels.earn(player, amount)
  local experience = fray.property(player, "experience") + amount
  fray.set_property(player, "experience", experience)

  for level = fray.level(player) + 1, #LADDER do
    if experience >= LADDER[level].experience then
      reach(player, level)
    end
  end
end

return levels
