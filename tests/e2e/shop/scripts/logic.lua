-- Checks logins with a service, takes gold from one, and shows its clients whatever else services say.
return {
  admit = function(applicant, answer)
    if applicant.credential == "" then
      return true
    elseif not answer then
      return fray.call(nil, "accounts", { ticket = applicant.credential })
    elseif answer.error or not answer.body.valid then
      return false, "that ticket is no good"
    end
    return true
  end,

  leave = function(player)
    fray.call(player, "presence", { gold = fray.property(player, "gold") })
  end,

  grant = function(player, _, body)
    fray.set_property(player, "gold", fray.property(player, "gold") + body.gold)
    return body.gold > 0
  end,

  notice = function(_, name, body)
    fray.broadcast(name, body)
  end,

  message = function(player, _, ask)
    fray.call(player, ask.service, ask.body, { timeout = ask.timeout })
    return true
  end,

  reply = function(answer)
    fray.broadcast("answer", { body = answer.body, error = answer.error })
  end,
}
