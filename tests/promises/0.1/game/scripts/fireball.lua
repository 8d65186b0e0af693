-- A fireball does a quarter more for each stack of burn that is already on its target.
return {
  value = function(blow)
    return blow.amount * (1 + 0.25 * fray.stacks(blow.target, "burn"))
  end,
}
