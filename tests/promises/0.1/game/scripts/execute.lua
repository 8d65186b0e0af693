-- Against a target below a third of its health, the blow is always critical.
return {
  crit = function(blow)
    return blow.crit or fray.health(blow.target) < fray.attribute(blow.target, "max_health") / 3
  end,
}
