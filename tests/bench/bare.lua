-- What lua_heap runs in a plain Lua state.

blow = { source = 1, target = 2, amount = 10.0, rank = 1 }

function formula(attack, armour, health, max_health, amount, rank)
  local missing = 1 - health / max_health
  return attack * (1 + missing) + amount * rank - armour
end

-- Makes small tables and strings, of which the last 10,000 are live.
function litter(count)
  local recent = {}
  for each = 1, count do
    recent[each % 10000 + 1] = { each, each + 1, name = "wolf " .. each }
  end
  return recent
end
