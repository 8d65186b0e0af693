return {
  value = function(blow)
    return fray.health_fraction(blow.target) <= 0.2 and blow.amount * 3 or blow.amount
  end,
}
