-- The words of docs/testing.md that stand in for a shard and its services, to try a game's own logic.
local host, globals = ...

local fail, show, check = host.fail, host.show, host.check
local character_of, player_of = fray.character, fray.player

-- ---- What the logic has said ----

local admission
local receipts = {}
--- The calls that `admit` has made and `login` has still to answer.
local asked = {}

local note = host.note
function host.note(name, record)
  if name == "admissions" then
    admission = record
  elseif name == "receipts" then
    receipts[#receipts + 1] = record
  else
    note(name, record)
  end

  if name == "messages" then
    local about = record.entity and host.name_of(record.entity) or "the scene"
    host.print(string.format("message %s about %s: %s", record.name, about, show(record.body)))
  elseif name == "calls" then
    asked[#asked + 1] = record
    host.print(string.format("call to %s: %s", record.service, show(record.body)))
  end
end

local function character(who)
  if math.type(who) ~= "integer" then
    return check.key(who)
  end
  return character_of(check.entity(who)) or fail("%s is no character: use login, not spawn", host.name_of(who))
end

-- ---- Characters ----

local LOGIN_OPTIONS = check.set_of("archetype credential answers saved data_version at")
--- The options of each character's last login.
local logins = {}

local function admit(id, options)
  local answers, given = check.list(options.answers), 0
  admission, asked = nil, {}
  host.apply(id, check.key(options.archetype or ""), check.key(options.credential or ""))
  host.wait(0)

  while not admission do
    local call = table.remove(asked) or fail("the game's `admit` has given no answer")
    if call.character == id then
      given = given + 1
      host.reply(call.id, answers[given], answers[given] == nil and "the test gave no answer" or nil)
      host.wait(0)
    end
  end
  return admission
end

function globals.login(id, options)
  id, options = check.key(id), check.fields(options, LOGIN_OPTIONS, "option")
  local saved = options.saved
  check.need(saved == nil or (type(saved) == "table" and saved[1] == nil), "a table of properties by key", saved)
  if options.data_version and not saved then
    fail("`data_version` is that of `saved`, which is missing")
  elseif player_of(id) then
    fail('"%s" is logged in already', id)
  end

  local admitted = admit(id, options)
  if admitted.refusal then
    return nil, admitted.refusal
  end

  local version = options.data_version and check.whole(options.data_version, 1)
  local player, why = host.join(id, options.archetype, admitted.pass, saved, version)
  host.wait(0)
  if not player then
    return nil, why
  end

  logins[id] = options
  if options.at then
    host.place(player, check.place(options.at))
  end
  return player
end

function globals.logout(player)
  host.save(check.entity(player), character(player))
  host.wait(0)
end

local login, logout = globals.login, globals.logout

function globals.relog(player)
  local id = character(check.entity(player))
  local last = logins[id]
  logout(player)

  local again, why = login(id, { archetype = last.archetype, credential = last.credential, answers = last.answers })
  return again or fail('"%s" cannot log in again: %s', id, why)
end

-- ---- Clients and services ----

function globals.client_send(player, name, body)
  local verdict = host.ask(host.send, player, check.key(name), body)
  host.wait(0)
  return verdict
end

function globals.answer(call, body, why)
  check.need(type(call) == "table" and math.type(call.id) == "integer", "one of calls()", call)
  host.reply(call.id, body, why and check.key(why))
  host.wait(0)
end

function globals.notify(name, body, who)
  host.notify(check.key(name), body, who and character(who))
  host.wait(0)
end

function globals.stay(player, scene, reason)
  host.stay(check.entity(player), host.key_of("scene", check.key(scene)), check.key(reason))
  host.wait(0)
end

function globals.grant(who, key, body)
  local asking = { character = character(who), key = check.key(key) }
  host.grant(asking.character, asking.key, body)
  receipts = {}
  host.wait(0)

  -- The logic may have made grants of its own.
  for _, receipt in ipairs(receipts) do
    if host.holds(receipt, asking) then
      return receipt.outcome
    end
  end
end
