-- A ram is made for gates: each blow takes a third of one, whatever its armour.
return {
  mitigate = function(blow)
    if fray.archetype(blow.target) == "gate" then
      return fray.attribute(blow.target, "max_health") / 3
    end
  end,
}
