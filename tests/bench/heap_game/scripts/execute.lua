-- The formula of ../../bare.lua, which here has to ask for each of its six numbers.
return {
  value = function(blow)
    local source, target = blow.source, blow.target
    local attack, armour = fray.attribute(source, "attack"), fray.attribute(target, "armour")
    local missing = 1 - fray.health(target) / fray.attribute(target, "max_health")
    return attack * (1 + missing) + blow.amount * blow.rank - armour
  end,
}
