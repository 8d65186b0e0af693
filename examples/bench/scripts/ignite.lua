return {
  value = function(blow)
    local missing = 1 - fray.health(blow.target) / fray.attribute(blow.target, "max_health")
    return fray.attribute(blow.source, "attack") * (1 + missing) + fray.random() * 10
  end,
}
