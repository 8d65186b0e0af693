-- The ogre's two phases. At half health it throws off its attackers, calls two wolves and fights enraged.
-- Its tactics in archetypes.toml go by the phase, which goes back to 1 when it is reset.
return {
  think = function(ogre)
    if fray.phase(ogre) > 1 or fray.health(ogre) > fray.attribute(ogre, "max_health") / 2 then
      return
    end

    fray.set_phase(ogre, 2)
    fray.apply_effect(ogre, ogre, "enraged")
    fray.summon(ogre, "wolf", { count = 2 })

    for place, foe in ipairs(fray.foes(ogre)) do
      if place <= 10 and fray.distance(ogre, foe) < 6 then
        fray.knockback(ogre, foe, 8, "500ms")
      end
    end
  end,

  reset = function(ogre)
    fray.remove_effect(ogre, "enraged")
  end,
}
