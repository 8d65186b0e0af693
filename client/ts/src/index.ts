// The package's public surface.
export { Client, type ClientOptions } from "./client.js";
export { Connection, type ConnectionOptions, type Socket } from "./transport/connection.js";
export { flatDistance, type Pose, rotate, type Vec3, yawToward } from "./geometry.js";
export { type Cylinder, type Shape, touches } from "./rules/shape.js";
export { decodeCatalog } from "./wire/decode_catalog.js";
export { hashOf } from "./wire/reading.js";

export type { Events, Hit, Interruption, Refusal, Status, Stay, Strike, Verdict } from "./events.js";
export type { Blocker } from "./map/blockers.js";
export type { GroundKind, Slab } from "./map/grid.js";
export type { Gap } from "./map/storeys.js";
export type { Sweep } from "./map/sweep.js";
export type { Terrain } from "./map/terrain.js";
export type { Cast } from "./play/aiming.js";
export type { KnownSkill } from "./play/cast_book.js";
export type { Attempt } from "./play/caster.js";
export type { Playing, PlayingOptions } from "./play/playing.js";
export type { ActionEntry, Animations, Descriptor } from "./rules/animations.js";
export type {
  Affects, Archetype, Catalog, Effect, Handling, Movement, NamedClip, Projectile, Seat, Skill, Step,
} from "./rules/catalog.js";
export type { Clip, RootKey } from "./rules/clip.js";
export type { FetchedAction } from "./session/action_orders.js";
export type { AssetCache, Portal, Scene } from "./session/handshake.js";
export type { Destination } from "./session/journey.js";
export type { Login, Traffic } from "./session/session.js";
export type { Witness } from "./session/witnessing.js";
export type { Lag } from "./transport/delay_line.js";
export type {
  Acting, Action, ActiveEffect, Cause, Curve, Entity, EntityId, Flight, Gesture, Motion, Side, Stance, Value, Zone,
} from "./world/entity.js";
