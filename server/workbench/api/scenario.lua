---@meta
-- What `fray test` offers a game's scenarios, for the Lua language server. It is never run. docs/testing.md is the
-- manual, and the `fray` table of a game's scripts is here too.

---`{ x, z }` or `{ x, y, z }` in metres, or an entity, for where it stands.
---@alias scenario.Place number[]|fray.Entity

---Such as "1.5s", "250ms" or "2min", or a number of milliseconds.
---@alias scenario.Time string|number

---A place, or an angle with its unit, such as "90deg" or "1.57rad".
---@alias scenario.Direction scenario.Place|string

---@class scenario.TestOptions
---@field scene? string One of the game's scenes, in place of open ground.
---@field spawns? boolean With false, a named scene begins empty.
---@field walls? integer[][] On open ground: blocks, each `{ x1, z1, x2, z2 }`.
---@field dice? boolean With true, blows can miss and crit.
---@field seed? integer
---@field minds? boolean With false, NPCs stand still and do not fight back.

---@class scenario.SpawnOptions
---@field at? scenario.Place
---@field yaw? fray.Angle
---@field toward? scenario.Place In place of `yaw`.
---@field name? string For the log.
---@field patrol? scenario.Place[]
---@field pause? scenario.Time At each place of a patrol.
---@field wanders? boolean
---@field radius? number Of the disc in which it starts, wanders and respawns.
---@field respawn? scenario.Time

---@class scenario.LagOptions
---@field delay? scenario.Time
---@field jitter? scenario.Time The most that is added to the delay.
---@field ahead? scenario.Time How far its clock runs ahead, as a cheat's does.

---@class scenario.Verdict
---@field pending? true Until the answer comes.
---@field accepted? boolean
---@field refusal? string Such as "cooldown", "cost" or "out_of_range".
---@field explanation? string
---@field wait? integer What was left of a cooldown.

---@class scenario.Hit
---@field time? integer
---@field source? fray.Entity
---@field target? fray.Entity
---@field skill? string
---@field effect? string
---@field kind? "damage"|"heal"
---@field school? string
---@field amount? integer The health lost or gained.
---@field absorbed? integer
---@field crit? boolean
---@field missed? boolean
---@field immune? boolean
---@field killed? boolean

---@class scenario.Strike
---@field time? integer
---@field caster? fray.Entity
---@field target? fray.Entity
---@field skill? string
---@field effect? string
---@field kind? "land"|"launch"|"chain"
---@field x? number
---@field z? number

---A cast, a refusal, an interruption, a landing, a death or a suspicion.
---@class scenario.Event
---@field time? integer
---@field caster? fray.Entity Of a cast or an interruption.
---@field entity? fray.Entity Of the others.
---@field skill? string
---@field refusal? string Of a refusal or a suspicion.
---@field source? fray.Entity Who interrupted.
---@field killer? fray.Entity
---@field score? number Of suspicion.
---@field fallen? number Metres, from the highest point to the landing.
---@field x? number Of a landing.
---@field z? number

---@class scenario.Crossing
---@field time? integer
---@field entity? fray.Entity
---@field region? string
---@field entered? boolean

---@class scenario.Switch
---@field time? integer
---@field blocker? string
---@field closed? boolean

---@class scenario.Expectation
---@field is fun(expected: any) Tables are compared by content, and numbers to nine digits.
---@field is_not fun(other: any)
---@field near fun(expected: number|string, margin?: number|string) The margin is 0.01 by default.
---@field above fun(limit: number|string)
---@field below fun(limit: number|string)
---@field at_least fun(limit: number|string)
---@field at_most fun(limit: number|string)
---@field has fun(fields: table) A record with at least these fields.
---@field accepted fun()
---@field refused fun(refusal?: string)

---Names a test, which runs in a fresh scene.
---@overload fun(name: string, body: fun())
---@param name string
---@param options scenario.TestOptions
---@param body fun()
function test(name, options, body) end

---@param value any
---@param what? string What it is, for the report.
---@return scenario.Expectation
---@nodiscard
function expect(value, what) end

---@param archetype fray.Key
---@param options? scenario.SpawnOptions
---@return fray.Entity
function spawn(archetype, options) end

---The first such entity. Fails if there is none.
---@param archetype fray.Key
---@return fray.Entity
function find(archetype) end

---@param archetype fray.Key
---@return fray.Entity[]
function find_all(archetype) end

---@param entity fray.Entity
function despawn(entity) end

---Teleports it.
---@param entity fray.Entity
---@param to scenario.Place
function place(entity, to) end

---@param entity fray.Entity
---@param health integer|string Whole points, or a part such as "30%".
function set_health(entity, health) end

---Adds to an attribute on layer 0, in place of any earlier boost of it.
---@param entity fray.Entity
---@param attribute fray.Key
---@param amount number
function boost(entity, attribute, amount) end

---@param entity fray.Entity
---@param skill fray.Key
---@param at? scenario.Place
---@return scenario.Verdict
function cast(entity, skill, at) end

---@param entity fray.Entity
---@param vehicle fray.Entity
---@param seat? integer From 1; with none, the first that is free.
---@return scenario.Verdict
function board(entity, vehicle, seat) end

---@param entity fray.Entity
---@return scenario.Verdict
function alight(entity) end

---Fills a slot of the vehicle that it rides, or with no part empties it.
---@param entity fray.Entity
---@param slot string
---@param part? fray.Key
---@return scenario.Verdict
function fit(entity, slot, part) end

---Turns it, on foot or in its seat.
---@param entity fray.Entity
---@param toward scenario.Direction
function aim(entity, toward) end

---It sets out, and goes on while time passes. A driver moves its vehicle.
---@param entity fray.Entity
---@param to scenario.Place
function move(entity, to) end

---@param entity fray.Entity
function stop(entity) end

---It stops walking and jumps that way at its full speed, or straight up.
---@param entity fray.Entity
---@param toward? scenario.Direction
function jump(entity, toward) end

---It runs off a ledge that is within a metre that way.
---@param entity fray.Entity
---@param toward scenario.Direction
function step_off(entity, toward) end

---Moves, and waits until it is there.
---@param entity fray.Entity
---@param to scenario.Place
function walk(entity, to) end

---@param time scenario.Time
function wait(time) end

---@param condition fun(): any Asked after each tick.
---@param limit? scenario.Time A minute by default.
---@return integer milliseconds
function wait_until(condition, limit) end

---From now on its commands are stamped as a client's are, and arrive late.
---@param entity fray.Entity
---@param options scenario.LagOptions
function lag(entity, options) end

---Nothing that it sends arrives for this long.
---@param entity fray.Entity
---@param time scenario.Time
function stall(entity, time) end

---@param filter? scenario.Hit
---@return scenario.Hit[]
function hits(filter) end

---The sum of the amounts of `hits(filter)`.
---@param filter? scenario.Hit
---@return integer
function total(filter) end

---@param filter? scenario.Strike
---@return scenario.Strike[]
function strikes(filter) end

---@param filter? scenario.Event
---@return scenario.Event[]
function casts(filter) end

---@param filter? scenario.Event
---@return scenario.Event[]
function refusals(filter) end

---@param filter? scenario.Event
---@return scenario.Event[]
function interruptions(filter) end

---@param filter? scenario.Event
---@return scenario.Event[]
function deaths(filter) end

---@param filter? scenario.Event
---@return scenario.Event[]
function landings(filter) end

---@param filter? scenario.Event
---@return scenario.Event[]
function suspicions(filter) end

---@param filter? scenario.Crossing
---@return scenario.Crossing[]
function crossings(filter) end

---@param filter? scenario.Switch
---@return scenario.Switch[]
function switches(filter) end

---One field of each record.
---@param records table[]
---@param field string
---@return any[]
function each(records, field) end

---Empties the lists of what has happened. The log keeps it all.
function forget() end

---@param entity fray.Entity
---@return "idle"|"move"|"jump"|"fall"|"dash"|"knockback"|"knock_up"|"ride"|"dead"
function motion(entity) end

---@param entity fray.Entity
---@return "none"|"cast"|"channel"|"stun"|"fear"
function action(entity) end

---What its observers see it play: an action, the time and frame in its first direction, and whether the pose is held.
---@param entity fray.Entity
---@return {action: string, at: integer, frame: integer, held: boolean}?
function playing(entity) end

---Metres over the ground.
---@param from scenario.Place
---@param to scenario.Place
---@return number
function distance(from, to) end

---Milliseconds until it is ready, by its own cooldown and its group's.
---@param entity fray.Entity
---@param skill fray.Key
---@return integer
function cooldown(entity, skill) end

---Milliseconds left: 0 if it is not there, and `math.huge` if it has no end.
---@param entity fray.Entity
---@param effect fray.Key
---@return number
function remaining(entity, effect) end

---@param npc fray.Entity
---@return fray.Entity?
function victim(npc) end

---@param foe fray.Entity
---@param npc fray.Entity
---@return number
function threat(foe, npc) end

---@param entity fray.Entity
---@return fray.Entity? vehicle
---@return integer? seat
function vehicle(entity) end

---Whether the entity is in the player's view.
---@param player fray.Entity
---@param entity fray.Entity
---@return boolean
function sees(player, entity) end

---Its accumulated time error for casts, in milliseconds.
---@param entity fray.Entity
---@return integer
function time_error(entity) end

---Writes each layer and source of an attribute to the log, which is then shown.
---@param entity fray.Entity
---@param attribute fray.Key
function explain(entity, attribute) end

-- The game's own logic.

---@class scenario.LoginOptions
---@field archetype? string For a new character: by default the first that players may be.
---@field credential? string
---@field answers? fray.Value[] The replies to the calls of `admit`, in turn. Any further call fails.
---@field saved? table<string, fray.Value> Its saved properties, as if it had played before.
---@field data_version? integer That of `saved`: by default the game's.
---@field at? scenario.Place Where it is put once it has entered.

---@class scenario.Message
---@field time? integer
---@field entity? fray.Entity Nil for a broadcast.
---@field name? string
---@field body? any
---@field to? "owner"|"party"|"all"

---@class scenario.Call
---@field time? integer
---@field id? integer
---@field service? string
---@field character? string
---@field body? any

---@class scenario.Kick
---@field time? integer
---@field entity? fray.Entity
---@field reason? string

---@class scenario.Travel
---@field time? integer
---@field entity? fray.Entity
---@field scene? string
---@field instance? string
---@field x? number
---@field z? number

---Runs `admit`, then `create` or `load`, then `enter`.
---@param character string
---@param options? scenario.LoginOptions
---@return fray.Entity player Nil if it is refused.
---@return string? why
function login(character, options) end

---Runs `leave`, and keeps the character for its next login.
---@param player fray.Entity
function logout(player) end

---@param player fray.Entity
---@return fray.Entity again
function relog(player) end

---As its client would.
---@param player fray.Entity
---@param name string
---@param body? table
---@return scenario.Verdict
function client_send(player, name, body) end

---@param call scenario.Call One of `calls()`.
---@param body fray.Value
---@param error? string
function answer(call, body, error) end

---@param name string
---@param body? fray.Value
---@param character? string|fray.Entity
function notify(name, body, character) end

---@param character string|fray.Entity
---@param key string
---@param body? fray.Value
---@return "given"|"repeated"|"declined"|"absent"
function grant(character, key, body) end

---Refuses a player's travel, as a shard would.
---@param player fray.Entity
---@param scene string
---@param reason "full"|"down"|"unfit"
function stay(player, scene, reason) end

---@param filter? scenario.Message
---@return scenario.Message[]
function messages(filter) end

---@param filter? scenario.Call
---@return scenario.Call[]
function calls(filter) end

---@param filter? scenario.Kick
---@return scenario.Kick[]
function kicks(filter) end

---Those asked for. The travellers stay in the scenario.
---@param filter? scenario.Travel
---@return scenario.Travel[]
function travels(filter) end

---Each time that the game has ended this instance.
---@param filter? { time?: integer }
---@return { time: integer }[]
function endings(filter) end
