-- Agility raises the chance of a critical blow, less with each point, toward one half.
return {
  derive = function(primary)
    return 0.5 * primary.agility / (primary.agility + 40)
  end,
}
