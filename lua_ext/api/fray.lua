---@meta
-- What fray offers a game's scripts, for the Lua language server. It is never run. docs/lua.md is the manual.

---Names one entity for as long as it exists, and never another.
---@alias fray.Entity integer

---The key of a row in one of the game's tables.
---@alias fray.Key string|integer

---Damage or healing on its way through the pipeline. It is read-only, and good for one call.
---@class fray.Blow
---@field source fray.Entity May be gone, as when a burn outlasts its caster.
---@field target fray.Entity
---@field skill? string The skill that it comes from, unless it comes from an effect.
---@field effect? string The effect that it comes from, unless it comes from a skill.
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
---@field derive? fun(primary: fray.Primary): number? What to add to a secondary attribute.

---The scene, for the hooks of a blow. Every function but `exists` fails on an entity that is gone.
fray = {}

---@param entity fray.Entity
---@return boolean
---@nodiscard
function fray.exists(entity) end

---An attribute's value, with all of its modifiers.
---@param entity fray.Entity
---@param attribute fray.Key
---@return number
---@nodiscard
function fray.attribute(entity, attribute) end

---@param entity fray.Entity
---@return integer
---@nodiscard
function fray.health(entity) end

---In metres, with y up.
---@param entity fray.Entity
---@return number x
---@return number y
---@return number z
---@nodiscard
function fray.position(entity) end

---Metres over the ground, from centre to centre. Height plays no part.
---@param a fray.Entity
---@param b fray.Entity
---@return number
---@nodiscard
function fray.distance(a, b) end

---How many stacks of an effect the entity bears, or 0.
---@param entity fray.Entity
---@param effect fray.Key
---@return integer
---@nodiscard
function fray.stacks(entity, effect) end

---Milliseconds on the scene's clock.
---@return integer
---@nodiscard
function fray.now() end

---From the scene's seed: a number in [0, 1), or an integer in [1, high] or [low, high]. `math.random` is the same.
---@overload fun(): number
---@overload fun(high: integer): integer
---@param low integer
---@param high integer
---@return integer
---@nodiscard
function fray.random(low, high) end

---Asks for damage once this blow is over.
---@param source fray.Entity
---@param target fray.Entity
---@param amount number Finite, and not negative.
function fray.damage(source, target, amount) end

---Asks for healing once this blow is over.
---@param source fray.Entity
---@param target fray.Entity
---@param amount number Finite, and not negative.
function fray.heal(source, target, amount) end

---Asks for an effect to be applied once this blow is over.
---@param source fray.Entity
---@param target fray.Entity
---@param effect fray.Key
function fray.apply_effect(source, target, effect) end
