// A player's side of the protocol.
import type { Events, Refusal, Status } from "./events.js";
import { type Pose, type Vec3, wrapped } from "./geometry.js";
import type { Cast } from "./play/aiming.js";
import { type KnownSkill, positionOf } from "./play/cast_book.js";
import type { Attempt, Caster } from "./play/caster.js";
import { type Playing, playing, type PlayingOptions } from "./play/playing.js";
import type { View } from "./play/view.js";
import type { ActionEntry } from "./rules/animations.js";
import type { Affects, Catalog, Skill } from "./rules/catalog.js";
import type { FetchedAction } from "./session/action_orders.js";
import type { AssetCache, Scene } from "./session/handshake.js";
import type { Destination } from "./session/journey.js";
import { type Command, encode } from "./session/outbox.js";
import { RecentAssets } from "./session/recent_assets.js";
import { type Login, Session, type Traffic } from "./session/session.js";
import type { Witness } from "./session/witnessing.js";
import { wellFormed, writeValue } from "./wire/values.js";
import {
  type Action, type Entity, type EntityId, type Motion, restrained, type Stance, type Value,
} from "./world/entity.js";

const LONGEST_MESSAGE = 12 * 1024;

export interface ClientOptions {
  /** A steady clock, in milliseconds. The default is `performance.now`. */
  readonly clock?: () => number;
  /** The default holds the 64 MiB that were used last. */
  readonly cache?: AssetCache;
}

/**
 * Logs in, mirrors the visible world, and walks and casts without waiting. Whatever it lets through, an honest shard
 * does not blame it for.
 *
 * It has no socket or timer. A `Connection` gives it both, or a game passes frames itself. Whatever reads the world or
 * acts in it throws until the status has been `playing`.
 */
export class Client {
  private readonly session: Session;
  private readonly clock: () => number;

  constructor(login: Login, { clock = () => performance.now(), cache = new RecentAssets() }: ClientOptions = {}) {
    this.session = new Session(login, cache);
    this.clock = clock;
  }

  // ---- For the game's loop ----

  /** Advances the clock and the walk, sends a held cast that is ready, and then tells listeners what has happened. */
  update(): void {
    this.timed().advance();
    this.onUpdate?.();
    this.session.journal.publish();
  }

  /** Returns a function that takes the listener off again. */
  on<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): () => void {
    return this.session.journal.on(type, listener);
  }

  get status(): Status {
    return this.session.status;
  }

  get closeReason(): string | undefined {
    return this.session.closeReason;
  }

  get traffic(): Readonly<Traffic> {
    return { ...this.session.traffic };
  }

  /** Set it to answer the questions of a scene that has witnesses. `update` calls it. */
  get witness(): Witness | undefined {
    return this.session.witnessing.witness;
  }

  set witness(witness: Witness | undefined) {
    this.session.witnessing.witness = witness;
  }

  // ---- For the transport ----

  /** @internal */
  onUpdate: (() => void) | undefined;

  receive(frame: Uint8Array): void {
    this.timed().receive(frame);
  }

  /** None if there is nothing to send. What does not fit one frame comes in the next. */
  takeFrame(): Uint8Array | undefined {
    return this.session.takeFrame();
  }

  /** Logs out: `takeFrame` gives what is left to say, which makes the character leave at once. */
  close(reason = "the game closed the client"): void {
    this.session.close(reason);
  }

  /** Whether the connection should be dropped, since it has long been silent or the shard has sent the client on. */
  linkDead(): boolean {
    return this.session.linkDead;
  }

  /** The connection has ended, and no more of its frames will be given. The client goes on if it can, or closes. */
  dropped(reason: string): void {
    this.timed().dropped(reason);
  }

  /** Whether to open a new connection now, to `destination`. `takeFrame` then has what to say on it. */
  redial(): boolean {
    return this.session.redial();
  }

  /** None while it belongs with the shard that it first connected to. */
  get destination(): Destination | undefined {
    return this.session.journey.destination;
  }

  // ---- The world ----

  get scene(): Scene {
    return this.view.scene;
  }

  /** A reload replaces it, and every row in it. */
  get catalog(): Catalog {
    return this.view.catalog;
  }

  /** The scene's clock as of the last update or frame. It is never ahead, and in one scene never goes back. */
  get now(): number {
    return this.view.clock.now;
  }

  get self(): Entity {
    return this.view.self;
  }

  /** Everyone else in view, in no order. */
  get visible(): readonly Entity[] {
    return this.view.mirror.visible;
  }

  find(id: EntityId): Entity | undefined {
    return this.view.mirror.find(id);
  }

  /** Where to draw it. This follows curves, seats and the client's own walk, and smooths the walks of others. */
  pose(entity: Entity): Pose {
    return this.view.pose(entity);
  }

  /** As `pose`, but a walker is at its last report: the shard's of another, or the client's of its own body. */
  sentPose(entity: Entity): Pose {
    return this.view.pose(entity, false);
  }

  /** The time between the last two records of another's walk, which shows its tier. None until it has had two. */
  period(entity: Entity): number | undefined {
    return this.view.mirror.glideOf(entity).period;
  }

  /** `Entity.motion`, but what the client moves itself is as it predicts. */
  motion(entity: Entity): Motion {
    return this.view.motion(entity);
  }

  /** `Entity.action`, but the client's own casts are as it has timed them. */
  action(entity: Entity): Action {
    return this.view.action(entity);
  }

  /** None if its animation, or that part, has no action for what it is doing. */
  playing(entity: Entity, options: PlayingOptions = {}): Playing | undefined {
    return playing(this.view, entity, options, (entry) => this.fetchAction(entry).directions);
  }

  /**
   * An action of `scene.animations`. Unless the cache has it, this asks the shard: call again until it has come. After
   * a failure, a call a second or more later asks again.
   */
  fetchAction(entry: ActionEntry): FetchedAction {
    return this.session.actions.get(entry);
  }

  /** Who stands in one of the terrain's blockers, in view or not. */
  keeper(blocker: number): EntityId {
    return this.view.surroundings.keepers[blocker] ?? 0;
  }

  /** Those that the client's own entity is in. */
  get regions(): ReadonlySet<string> {
    return this.view.surroundings.regions;
  }

  /** Between two entities, of which the second is by default the client's own. */
  stance(entity: Entity, other = this.self): Stance {
    return this.view.mirror.diplomacy.stance(entity, other);
  }

  /** Whether a step of the client's own that affects such entities could select this one, wherever it is. */
  affects(kind: Affects, entity: Entity): boolean {
    return this.view.affects(kind, entity);
  }

  // ---- The player's numbers. A key that the game lacks throws RangeError, and unanswered casts are counted. ----

  /** What it can cast now. */
  get skills(): readonly KnownSkill[] {
    return this.view.book.skills;
  }

  /** As the player has it, or else as the catalog does. */
  skill(key: string): Skill {
    const skill = this.view.book.find(key)?.skill ?? this.catalog.skills.find((row) => row.key === key);
    if (!skill) throw new RangeError(`the game has no skill "${key}"`);
    return skill;
  }

  /** By slot. */
  get gear(): ReadonlyMap<string, string> {
    return this.view.book.gear;
  }

  attribute(key: string): number {
    return this.view.book.attribute(key);
  }

  resource(key: string): { value: number; max: number } {
    return this.view.book.resource(key, this.now);
  }

  /** By its charges, its group, the global cooldown and any lockout. */
  readyAt(skill: string): number {
    return this.view.book.cooldowns.readyAt(this.skill(skill));
  }

  charges(skill: string): number {
    return this.view.book.cooldowns.charges(this.skill(skill), this.now);
  }

  /** Whether the skill is a toggle that is on, so that casting it would switch it off. */
  toggled(skill: string): boolean {
    return this.view.book.toggled(this.skill(skill), this.self);
  }

  /** Whether the cast time or channel of its latest cast is still running. */
  get casting(): boolean {
    return this.view.book.casting(this.now);
  }

  // ---- Commands ----

  /** What `walk` moves: the client's own entity or the vehicle that it drives; 0 while it cannot walk. */
  get body(): EntityId {
    return this.view.walker.body?.id ?? 0;
  }

  get walking(): boolean {
    return this.view.walker.walking;
  }

  /** Points that lead the body round walls to `to`, with room for its footprint. Empty if it finds no way. */
  path(to: Vec3, maxLength = 200): Vec3[] {
    const { body, track } = this.view.walker;
    return body ? this.scene.terrain.path(track.pose.position, to, maxLength, track.handling.footprint) : [];
  }

  /**
   * Walks straight to each point in turn, sliding along walls. It stops at the last, where it can get no further, or
   * when the shard takes over its position. A walk that is asked for on a jump or a dash begins where that ends.
   */
  walk(route: readonly Vec3[], { ledges = "stop" }: { readonly ledges?: "stop" | "drop" } = {}): void {
    this.view.walker.walk(route, ledges === "drop", this.now);
    if (this.walking) this.caster.noteWalking();
  }

  stop(): void {
    this.view.walker.stop();
  }

  /** Jumps at a velocity over the ground, cut to its speed, or the way that it is walking. False if it cannot now. */
  jump(velocity?: Vec3): boolean {
    const jumped = this.view.walker.jump(velocity, this.now);
    if (jumped) this.caster.noteWalking();
    return jumped;
  }

  /** Turns on the spot, which stops a walk, or in a seat aims as far as the seat allows. Each call sends a command. */
  face(yaw: number): void {
    const { view } = this;
    if (restrained(view.self) || !Number.isFinite(yaw) || this.status !== "playing") return;
    if (view.self.motion.state !== "ride") return view.walker.turn(wrapped(yaw), this.now);

    // The shard aims from where it last heard that the vehicle pointed.
    view.walker.flush();
    view.turn(wrapped(yaw));
    this.session.outbox.add({ case: "aim", value: { yaw: wrapped(yaw) } });
  }

  /** Why the shard would refuse the cast now, as far as the client can tell. */
  check(cast: Cast): Refusal | undefined {
    const { caster, now } = this;
    return this.status === "playing" ? caster.check(cast, now) : "unable";
  }

  /**
   * Sends it, unless `check` objects. Its cost and cooldowns count at once, as does its dash, rush or blink, and a
   * refusal gives them back. A cast that is only early, by up to `catalog.inputQueue`, is held instead.
   */
  cast(cast: Cast): Attempt {
    const { caster } = this;
    return this.status === "playing" ? caster.cast(cast) : { refusal: "unable" };
  }

  /**
   * By default in the first free seat. Seats count from 0, where content and Lua count from 1. This and the next three
   * return the request that a verdict will name.
   */
  board(vehicle: EntityId, seat?: number): number {
    this.stop();
    const place = { vehicle: BigInt(vehicle), ...(seat !== undefined && { seat }) };
    return this.request((request) => ({ case: "board", value: { request, ...place } }));
  }

  alight(): number {
    this.stop();
    return this.request((request) => ({ case: "alight", value: { request } }));
  }

  /** Fills a slot of the vehicle that it rides, or with no gear empties it. `slot` is its position, from 0. */
  fit(slot: number, gear?: string): number {
    const part = gear !== undefined && { part: positionOf(this.catalog.gear, gear, "gear") };
    return this.request((request) => ({ case: "fit", value: { request, slot, ...part } }));
  }

  /** One of the game's own messages. One that the wire cannot hold, or of over 12 KiB, is answered as `bad_value`. */
  send(name: string, body: Value = null): number {
    // The game's logic may ask where the player stands.
    this.view.walker.flush();
    return this.request((request) => messageOf(name, body, request));
  }

  /** Keeps an entity in view ahead of nearer ones. */
  setTarget(entity: EntityId): void {
    if (!this.session.play) throw notJoined();
    this.session.setTarget(entity);
  }

  private request(make: (request: number) => Command | undefined): number {
    if (!this.session.play) throw notJoined();

    const { outbox, journal } = this.session;
    const request = ++outbox.request;
    const command = make(request);
    if (command && this.status === "playing") outbox.add(command, request);
    else journal.add("verdict", { request, refusal: command ? "stale" : "bad_value", unsent: true });
    return request;
  }

  private timed(): Session {
    this.session.keepTime(this.clock());
    return this.session;
  }

  private get view(): View {
    return this.play.view;
  }

  private get caster(): Caster {
    return this.play.caster;
  }

  private get play(): NonNullable<Session["play"]> {
    if (!this.session.play) throw notJoined();
    return this.session.play;
  }
}

function notJoined(): Error {
  return new Error('the client has not joined a scene: wait for the status "playing"');
}

function messageOf(name: string, body: Value, request: number): Command | undefined {
  try {
    const value = { name, request, ...(body !== null && { body: writeValue(body) }) };
    const kind = { case: "message", value } as const;
    return wellFormed(name) && encode({ commands: [{ kind }] }).length <= LONGEST_MESSAGE ? kind : undefined;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
