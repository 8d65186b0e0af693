-- Players pay each other, and may go into debt, so all their gold always adds up to nothing.
local function book(player, gold)
  local trades = fray.property(player, "trades") + 1
  fray.set_property(player, "gold", fray.property(player, "gold") + gold)
  fray.set_property(player, "trades", trades)
  fray.set_property(player, "ledger", string.rep(string.format("%08d", trades), 1000))
  return trades
end

return {
  message = {
    pay = function(payer, order)
      local payee = fray.player(order.to)
      if not payee or payee == payer then
        fray.send(payer, "done", {})
        return true
      end

      local trades = { [fray.character(payer)] = book(payer, -order.gold), [order.to] = book(payee, order.gold) }
      fray.call(payer, "fray.save", { order.to }, { context = trades })
      return true
    end,
  },

  reply = function(answer)
    local payer = fray.player(answer.character)
    if payer then
      fray.send(payer, "done", answer.error and {} or answer.context)
    end
  end,
}
