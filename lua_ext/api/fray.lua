---@meta
-- What fray offers a game's scripts, for the Lua language server. It is never run. docs/lua.md is the manual.

---Names one entity for as long as it exists, and never another.
---@alias fray.Entity integer

---The key of a row in one of the game's tables.
---@alias fray.Key string|integer

---Whole milliseconds, or a text such as "250ms", "1.5s", "2min" or "1h".
---@alias fray.Time integer|string

---0.2, or a text such as "20%".
---@alias fray.Fraction number|string

---Radians, or a text such as "90deg".
---@alias fray.Angle number|string

---@alias fray.Stance "friendly"|"neutral"|"hostile"

---A copy. Each field is nil for none.
---@class fray.Side
---@field faction? string
---@field party? string|integer The name of one that content names, or else its number.
---@field guild? integer
---@field duel? integer The two in a duel share a number.
---@field master? fray.Entity The entity itself, or the one whose side it takes, as a summon takes its owner's.
---@field crew? fray.Entity The vehicle that it rides, or that it is while it has riders.

---Damage or healing on its way through the pipeline. It is read-only, and good for one call.
---@class fray.Blow
---@field source? fray.Entity Nil for nobody. It may be gone, as when a burn outlasts its caster.
---@field target fray.Entity
---@field skill? string The skill that it comes from, if any.
---@field effect? string The effect that it comes from, if any.
---@field rank integer Of that skill or effect.
---@field school? string
---@field periodic boolean Whether it is a tick of an effect or a ground area.
---@field kind "damage"|"heal"
---@field amount number As the stage that is running has left it.
---@field absorbed number What shields take.
---@field landed boolean
---@field crit boolean
---@field killed boolean Known in `after`.

---An entity's primary attributes, by key. It is read-only, and good for one call.
---@class fray.Primary
---@field [string] number

---What a script returns. A hook that returns nothing keeps the native result.
---@class fray.Hooks
---@field value? fun(blow: fray.Blow): number? The amount to start from.
---@field hit? fun(blow: fray.Blow): boolean? Whether it lands. A miss goes straight to `after`.
---@field crit? fun(blow: fray.Blow): boolean? Whether it is critical.
---@field mitigate? fun(blow: fray.Blow): number? The amount left after armour.
---@field absorb? fun(blow: fray.Blow): number? How much of the amount shields take.
---@field apply? fun(blow: fray.Blow): number? The amount that is rounded and changes health.
---@field after? fun(blow: fray.Blow) Runs last, with the amount that was dealt or healed.
---@field land? fun(source: fray.Entity?, target: fray.Entity) A step has reached a target, and has not missed.
---@field engage? fun(self: fray.Entity, other: fray.Entity?) An NPC is drawn into a fight by `other`.
---@field think? fun(self: fray.Entity, victim: fray.Entity?) Several times a second while an NPC fights.
---@field reset? fun(self: fray.Entity) An NPC is home again after a fight.
---@field die? fun(self: fray.Entity, killer: fray.Entity?) An NPC has died.
---@field derive? fun(primary: fray.Primary): number? What to add to a secondary attribute.

---Plain data. A table is a list from 1 with no gap, or a map with string keys.
---@alias fray.Value boolean|number|string|table|nil

---Someone who asks to play. The archetype and the credential are whatever the client said, and may be empty.
---@class fray.Applicant
---@field character string
---@field archetype string
---@field credential string

---What came of `fray.call`.
---@class fray.Answer
---@field service string
---@field entity? fray.Entity Whom the call was about. It may be gone.
---@field character? string Its character, which may be back as another entity.
---@field context any As the call gave it.
---@field body any
---@field error? string Why there is no body, such as "timeout".

---@alias fray.Named table<string, fun(entity: fray.Entity, body: any): boolean?, string?>
---@alias fray.Gate fun(player: fray.Entity): boolean?

---What the game's logic script returns. docs/logic.md says when each runs.
---@class fray.Logic
---@field admit? fun(applicant: fray.Applicant, answer: fray.Answer?): (table|boolean)?, string? A pass, or false, why.
---@field create? fun(player: fray.Entity, pass: table?) For a new character.
---@field load? fun(player: fray.Entity, data: table<string, any>, version: integer): table? Edits saved properties.
---@field enter? fun(player: fray.Entity, pass: table?) After `create` or `load`.
---@field leave? fun(player: fray.Entity) Before its last save.
---@field kill? fun(killer: fray.Entity, victim: fray.Entity) The victim still has its effects and its foes.
---@field die? fun(victim: fray.Entity, killer: fray.Entity?) After `kill`. The killer may be gone.
---@field cross? fun(entity: fray.Entity, region: string, entered: boolean) It entered or left a region.
---@field suspect? fun(player: fray.Entity, reason: string, score: number) Its client sent what no honest one does.
---@field grant? fun(player: fray.Entity, key: string, body: any): boolean? Once for each key. False declines it.
---@field timer? fray.Named|fun(entity: fray.Entity?, name: string, body: any) For `fray.after`.
---@field message? fray.Named|fun(player: fray.Entity, name: string, body: table): boolean?, string? Or false, why.
---@field reply? table<string, fun(answer: fray.Answer)>|fun(answer: fray.Answer) For `fray.call`, by service.
---@field notice? fray.Named|fun(player: fray.Entity?, name: string, body: any) From one of the host's services.
---@field portal? table<string, fray.Gate>|fun(player: fray.Entity, portal: string): boolean? False keeps it here.
---@field stay? fun(player: fray.Entity, scene: string, reason: "full"|"down"|"unfit") Its travel was refused.
---@field swap_start? fun(): (string|boolean)? Before a move to a new VM. A text for the log, or false for not now.
---@field swap_complete? fun(): string? In the new VM. Like `swap_start`, it may only read GameState.

---The scene's own plain data, and all that scripts can keep from one call to the next. `derive` cannot use it.
---@type table<string|number|boolean, any>
GameState = {}

---The scene, for every hook but `derive`.
fray = {}

-- Readers. All but `exists` and `alive` fail on an entity that is gone.

---@param entity fray.Entity?
---@return boolean
---@nodiscard
function fray.exists(entity) end

---Whether it exists and has any health.
---@param entity fray.Entity?
---@return boolean
---@nodiscard
function fray.alive(entity) end

---With all of its modifiers. For the source of the blow or step in hand, it works even if the source is gone.
---@param entity fray.Entity
---@param attribute fray.Key
---@return number
---@nodiscard
function fray.attribute(entity, attribute) end

---@param entity fray.Entity
---@return string key
---@nodiscard
function fray.archetype(entity) end

---@param entity fray.Entity
---@return integer
---@nodiscard
function fray.health(entity) end

---From 0 when dead to 1 when whole.
---@param entity fray.Entity
---@return number
---@nodiscard
function fray.health_fraction(entity) end

---@param entity fray.Entity
---@param resource fray.Key
---@return number
---@nodiscard
function fray.resource(entity, resource) end

---In metres, with y up.
---@param entity fray.Entity
---@return number x
---@return number y
---@return number z
---@nodiscard
function fray.position(entity) end

---In radians: 0 along +z, growing toward +x.
---@param entity fray.Entity
---@return number
---@nodiscard
function fray.yaw(entity) end

---Metres over the ground, from centre to centre. Height plays no part.
---@param entity fray.Entity
---@param other fray.Entity
---@return number
---@nodiscard
function fray.distance(entity, other) end

---How many stacks of an effect the entity bears, from all sources, or 0.
---@param entity fray.Entity
---@param effect fray.Key
---@return integer
---@nodiscard
function fray.stacks(entity, effect) end

---Milliseconds left: 0 if it is not there, and `math.huge` if it has no end.
---@param entity fray.Entity
---@param effect fray.Key
---@return number
---@nodiscard
function fray.remaining(entity, effect) end

---What is left of its shields, or of those of one effect.
---@param entity fray.Entity
---@param effect? fray.Key
---@return number
---@nodiscard
function fray.absorb(entity, effect) end

---Milliseconds until it is ready, by its own cooldown and its group's.
---@param entity fray.Entity
---@param skill fray.Key
---@return integer
---@nodiscard
function fray.cooldown(entity, skill) end

---Whether an effect that it bears has the tag.
---@param entity fray.Entity
---@param tag fray.Key
---@return boolean
---@nodiscard
function fray.tagged(entity, tag) end

---@param entity fray.Entity
---@return fray.Side
---@nodiscard
function fray.side(entity) end

---@param entity fray.Entity
---@param other fray.Entity
---@return fray.Stance
---@nodiscard
function fray.stance(entity, other) end

---Those on an NPC's threat list, highest first.
---@param entity fray.Entity
---@return fray.Entity[]
---@nodiscard
function fray.foes(entity) end

---Whom an NPC fights.
---@param entity fray.Entity
---@return fray.Entity?
---@nodiscard
function fray.victim(entity) end

---The source's threat on the target, which is the NPC.
---@param source fray.Entity
---@param target fray.Entity
---@return number
---@nodiscard
function fray.threat(source, target) end

---@param entity fray.Entity
---@return fray.Entity? vehicle Nil for one on foot.
---@return integer? seat From 1.
---@nodiscard
function fray.vehicle(entity) end

---@param entity fray.Entity
---@return integer
---@nodiscard
function fray.phase(entity) end

---What `remember` has kept, or nil.
---@param entity fray.Entity
---@param key fray.Key
---@return number?
---@nodiscard
function fray.recall(entity, key) end

---Like `rank`, `gear` and `property`, it counts the hook's own orders.
---@param entity fray.Entity
---@return integer
---@nodiscard
function fray.level(entity) end

---0 for a skill that it does not have.
---@param entity fray.Entity
---@param skill fray.Key
---@return integer
---@nodiscard
function fray.rank(entity, skill) end

---@param entity fray.Entity
---@param slot fray.Key
---@return string? key Nil for an empty slot.
---@nodiscard
function fray.gear(entity, slot) end

---A copy: to change a table, give it to `set_property`.
---@param entity fray.Entity
---@param property fray.Key
---@return any
---@nodiscard
function fray.property(entity, property) end

---@param entity fray.Entity
---@return string? character Nil unless it is a player's.
---@nodiscard
function fray.character(entity) end

---@param character string
---@return fray.Entity? player Nil unless it is in the scene.
---@nodiscard
function fray.player(character) end

---Those in the scene, in the order of their characters.
---@return fray.Entity[]
---@nodiscard
function fray.players() end

---@param blocker fray.Key One of this scene's.
---@return boolean
---@nodiscard
function fray.closed(blocker) end

---The entity that stands in a blocker, or nil.
---@param blocker fray.Key
---@return fray.Entity?
---@nodiscard
function fray.keeper(blocker) end

---@param entity fray.Entity
---@param region fray.Key One of this scene's.
---@return boolean
---@nodiscard
function fray.inside(entity, region) end

---The key of this scene.
---@return string
---@nodiscard
function fray.scene() end

---@return string? name Of this instance, or nil in a plain scene.
---@nodiscard
function fray.instance() end

---Milliseconds on the scene's clock.
---@return integer
---@nodiscard
function fray.now() end

---A time in milliseconds, for sums with `now`. It needs no scene.
---@param time fray.Time
---@return integer
---@nodiscard
function fray.millis(time) end

---From the scene's seed: a number in [0, 1), or an integer in [1, high] or [low, high]. `math.random` is the same.
---@overload fun(): number
---@overload fun(high: integer): integer
---@param low integer
---@param high integer
---@return integer
---@nodiscard
function fray.random(low, high) end

-- Orders. They are carried out after the hook has returned, and one that cannot be done does nothing.

---It passes the native stages, and runs no hooks. Pure damage is never critical or mitigated.
---@param source fray.Entity? Nil for nobody.
---@param target fray.Entity
---@param amount number Finite, and not negative.
---@param options? { school?: fray.Key, pure?: boolean }
function fray.damage(source, target, amount, options) end

---As `damage`.
---@param source fray.Entity? Nil for nobody.
---@param target fray.Entity
---@param amount number Finite, and not negative.
---@param options? { school?: fray.Key, pure?: boolean }
function fray.heal(source, target, amount, options) end

---@param entity fray.Entity
---@param health? fray.Fraction The part of its health and resources that it gets back: 1 by default.
function fray.revive(entity, health) end

---@param entity fray.Entity
---@param resource fray.Key
---@param amount number Below 0 it drains.
function fray.restore(entity, resource, amount) end

---By default at the rank of the skill or effect whose hook this is.
---@param source fray.Entity? Nil for nobody.
---@param target fray.Entity
---@param effect fray.Key
---@param options? { rank?: integer }
function fray.apply_effect(source, target, effect, options) end

---Whoever applied it.
---@param entity fray.Entity
---@param effect fray.Key
function fray.remove_effect(entity, effect) end

---Takes harmful effects from a friend and helpful ones from anyone else, newest first: one by default.
---@param source fray.Entity? Nil for nobody.
---@param target fray.Entity
---@param tags fray.Key|fray.Key[] Any of these.
---@param options? { count?: integer }
function fray.dispel(source, target, tags, options) end

---@param source fray.Entity? Nil for nobody.
---@param target fray.Entity
---@param lockout? fray.Time How long the school of the interrupted skill stays locked.
function fray.interrupt(source, target, lockout) end

---Shortens a skill's cooldown.
---@param entity fray.Entity
---@param skill fray.Key
---@param by? fray.Time All of it by default.
function fray.recharge(entity, skill, by) end

---The entity casts, by the usual rules.
---@param entity fray.Entity
---@param skill fray.Key
---@param aim? fray.Entity Whom it aims at, or at whose feet.
function fray.cast(entity, skill, aim) end

---Away from the source.
---@param source fray.Entity? Nil for nobody.
---@param target fray.Entity
---@param metres number
---@param duration fray.Time
function fray.knockback(source, target, metres, duration) end

---@param source fray.Entity? Nil for nobody.
---@param target fray.Entity
---@param metres number
---@param duration fray.Time
function fray.knock_up(source, target, metres, duration) end

---Toward the source, stopping `gap` metres short: 1 by default.
---@param source fray.Entity
---@param target fray.Entity
---@param duration fray.Time
---@param options? { gap?: number }
function fray.pull(source, target, duration, options) end

---By the root motion of an action of its animation, the way that it faces. It is scaled to `distance`, or to end `gap`
---short of `toward` and no further than `distance`. It plays `pace` times as fast.
---@param entity fray.Entity
---@param action string
---@param options? {distance?: number, toward?: fray.Entity, gap?: number, pace?: number}
function fray.dash(entity, action, options) end

---Straight at another, by default at 20 metres a second and stopping 1.5 metres short.
---@param entity fray.Entity
---@param toward fray.Entity
---@param options? { speed?: number, gap?: number }
function fray.rush(entity, toward, options) end

---At once: the way that it faces, or toward another and no further than it.
---@param entity fray.Entity
---@param metres number Below 0 it goes backward.
---@param options? { toward?: fray.Entity }
function fray.blink(entity, metres, options) end

---Through any wall. It keeps its yaw by default.
---@param entity fray.Entity
---@param x number
---@param y number
---@param z number
---@param options? { yaw?: fray.Angle }
function fray.teleport(entity, x, y, z, options) end

---@param blocker fray.Key One of this scene's.
function fray.open(blocker) end

---Whoever is inside it is set down beside it.
---@param blocker fray.Key
function fray.close(blocker) end

---By default one, around the entity, for as long as it lives. Past `limit`, which is `count` by default, the entity's
---oldest of this archetype make way.
---@param entity fray.Entity
---@param archetype fray.Key
---@param options? { count?: integer, duration?: fray.Time, limit?: integer, around?: fray.Entity }
function fray.summon(entity, archetype, options) end

---The source's threat on the target becomes `(threat + flat) * (1 + percent)`.
---@param source fray.Entity
---@param target fray.Entity
---@param flat number
---@param options? { percent?: fray.Fraction }
function fray.threaten(source, target, flat, options) end

---The source gets the highest threat on the target, and is its victim for a time.
---@param source fray.Entity
---@param target fray.Entity
---@param duration fray.Time
function fray.taunt(source, target, duration) end

---A phase is 1 at first, and again after a respawn or an NPC's reset.
---@param entity fray.Entity
---@param phase integer From 1 to 1,000.
function fray.set_phase(entity, phase) end

---Keeps a number for `recall`, until the entity respawns or is reset.
---@param entity fray.Entity
---@param key fray.Key
---@param value number? Nil to forget it.
function fray.remember(entity, key, value) end

---A slot has any name, but a vehicle with `slots` has only those and the ones of its `gear`.
---@param entity fray.Entity
---@param slot fray.Key
---@param gear fray.Key? Nil to empty the slot.
function fray.equip(entity, slot, gear) end

---@param entity fray.Entity
---@param talent fray.Key
---@param taken? boolean True by default.
function fray.set_talent(entity, talent, taken) end

---@param entity fray.Entity
---@param skill fray.Key
---@param rank? integer 1 by default, and 0 to forget it.
function fray.learn(entity, skill, rank) end

---Each level above the first adds its archetype's `growth` once more.
---@param entity fray.Entity
---@param level integer
function fray.set_level(entity, level) end

---What is not given stays as it is, and `false` leaves. A party is a name from the tables, or a number of your own.
---@param entity fray.Entity
---@param options { faction?: fray.Key|false, party?: string|integer|false, guild?: integer|false }
function fray.set_side(entity, options) end

---Ends any duel that either is in. It lasts until one dies or leaves.
---@param entity fray.Entity
---@param opponent fray.Entity? Nil to only end one.
function fray.duel(entity, opponent) end

---@param guild integer
---@param other integer
---@param at_war? boolean True by default.
function fray.set_war(guild, other, at_war) end

---Between two factions, both ways. `false` stands for those of no faction.
---@param faction fray.Key|false
---@param other fray.Key|false
---@param stance fray.Stance
function fray.set_stance(faction, other, stance) end

---@param entity fray.Entity
---@param property fray.Key
---@param value fray.Value Nil to put back its initial value.
function fray.set_property(entity, property, value) end

---A message about the entity: for its own client, or also for its party or all who have it in view.
---@param entity fray.Entity
---@param name string
---@param body? fray.Value
---@param options? { to?: "owner"|"party"|"all" }
function fray.send(entity, name, body, options) end

---A message for every client in the scene.
---@param name string
---@param body? fray.Value
function fray.broadcast(name, body) end

---Asks one of the host's services. The logic's `reply` runs once, with the answer or an error: by default within 10 s.
---@param entity fray.Entity? Whom it is about, or nil.
---@param service string
---@param body? fray.Value
---@param options? { context?: fray.Value, timeout?: fray.Time }
function fray.call(entity, service, body, options) end

---Runs the logic's `grant`, unless the character has had this key.
---@param player fray.Entity
---@param key string
---@param body? fray.Value
function fray.grant(player, key, body) end

---Runs the logic's `timer`, unless the entity is gone by then.
---@param entity fray.Entity? Nil for the scene.
---@param delay fray.Time
---@param name string
---@param body? fray.Value
function fray.after(entity, delay, name, body) end

---Ends the session of its client.
---@param player fray.Entity
---@param reason? string
function fray.kick(player, reason) end

---Asks for a character to be taken to another scene, with its vehicle and all who ride it. By default it arrives at a
---start, and in an instanced scene in its party's instance, or else its own. The logic's `stay` hears of a refusal.
---@param entity fray.Entity A character, or a vehicle that carries one.
---@param scene fray.Key
---@param options? { instance?: fray.Key, at?: number[], yaw?: fray.Angle } `at` is `{ x, z }` or `{ x, y, z }`.
function fray.travel(entity, scene, options) end

---Sends everyone in this instance to its exit. It does nothing in a plain scene.
function fray.end_instance() end
