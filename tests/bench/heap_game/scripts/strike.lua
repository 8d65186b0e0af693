return {
  value = function(blow)
    return fray.attribute(blow.source, "attack") * 1.5 + blow.amount
  end,
}
