-- The caster is healed for a third of the damage dealt.
return {
  after = function(blow)
    if blow.amount > 0 then
      fray.heal(blow.source, blow.source, blow.amount / 3)
    end
  end,
}
