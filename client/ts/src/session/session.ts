// Takes in frames and time, and ends a session, resumes it or follows it to another scene.
// Every request gets one verdict.
import { create } from "@bufbuild/protobuf";

import { Journal, type Refusal, REFUSALS, type Status, type Verdict } from "../events.js";
import { Caster } from "../play/caster.js";
import { View } from "../play/view.js";
import type { Catalog } from "../rules/catalog.js";
import { decodeCatalog } from "../wire/decode_catalog.js";
import { wire } from "../wire/messages.js";
import { BadFrame, hashOf, joined, measureOf, parse, pointOf } from "../wire/reading.js";
import { wellFormed } from "../wire/values.js";
import type { Entity, EntityId } from "../world/entity.js";
import type { Glide } from "../world/glide.js";
import { ActionOrders } from "./action_orders.js";
import { Clock } from "./clock.js";
import { type AssetCache, Handshake } from "./handshake.js";
import { Journey } from "./journey.js";
import { GREETING, Lifeline } from "./lifeline.js";
import { Outbox } from "./outbox.js";
import { Witnessing } from "./witnessing.js";

export interface Login {
  /** The studio's id for the character, which is made if the shard has none by that id. */
  readonly character: string;
  /** For a new character; none for the first that players may be. */
  readonly archetype?: string;
  /** None for where the character was saved, or else the game's first. */
  readonly scene?: string;
  /** For the game's own logic to judge, such as a ticket from the studio's account service. At most 8 KiB. */
  readonly credential?: string;
  /** The `hashOf` the animation index that the game ships, if it ships one. */
  readonly animations?: bigint;
}

/** Totals since the client was made, without the transport's own framing. */
export interface Traffic {
  frames: number;
  bytes: number;
  /** Movement records, which count in `bytes` too. */
  moves: number;
  moveBytes: number;
  sentBytes: number;
}

export class Session {
  readonly clock = new Clock();
  readonly outbox = new Outbox();
  readonly journal = new Journal();
  readonly witnessing = new Witnessing();
  readonly traffic: Traffic = { frames: 0, bytes: 0, moves: 0, moveBytes: 0, sentBytes: 0 };
  readonly actions: ActionOrders;
  readonly glides = new WeakMap<Entity, Glide>();
  readonly journey = new Journey(this.clock);

  /** From the first frame after the join. */
  play: { view: View; caster: Caster } | undefined;
  closeReason: string | undefined;

  /** These two are made anew for each scene. */
  private handshake: Handshake;
  private lifeline: Lifeline;
  private catalogHash = 0n;
  /** It is closed, and has its last frames to send. */
  private parting = false;
  /** Requests up to this were made by an earlier login of the character. */
  private inherited = 0;
  private target: EntityId | undefined;

  constructor(
    private readonly login: Login,
    private readonly cache: AssetCache,
  ) {
    this.handshake = new Handshake(cache, login.animations);
    this.actions = new ActionOrders(cache, this.outbox, this.clock);
    this.lifeline = new Lifeline(this.identity, this.clock);
    this.greet();

    const broken = Object.entries(login).find(([, text]) => typeof text === "string" && !wellFormed(text));
    if (broken) this.end(`the login's ${broken[0]} is not Unicode text`);
  }

  get status(): Status {
    if (this.closeReason !== undefined) return "closed";
    if (this.lifeline.resuming) return "resuming";
    if (!this.play) return "connecting";
    return this.journey.underWay ? "travelling" : "playing";
  }

  get linkDead(): boolean {
    return this.status !== "closed" && (this.lifeline.silent || this.journey.linkDead);
  }

  /** Whether it is resuming or travelling, and so can send no command. */
  private get cutOff(): boolean {
    return this.lifeline.resuming || this.journey.underWay;
  }

  /** What every hello has. */
  private get identity(): Login {
    return { ...this.login, scene: "", credential: "" };
  }

  keepTime(local: number): void {
    this.clock.advance(local);
    this.play?.view.walker.keepTime(this.clock.now);
  }

  advance(): void {
    if (this.status === "resuming" || this.status === "travelling") this.giveUpUnsent();
    if (!this.play || this.status !== "playing") return;

    this.play.view.walker.advance(this.clock.now);
    this.play.caster.releaseHeld();
    this.actions.sendQueued();
    this.witnessing.speak(this.outbox);
  }

  setTarget(entity: EntityId): void {
    this.outbox.add({ case: "target", value: { entity: BigInt(entity) } });
    this.target = entity;
  }

  receive(bytes: Uint8Array): void {
    if (this.status === "closed" || this.journey.between) return;

    this.lifeline.heardFrame();
    this.journey.heardFrame();
    this.traffic.frames++;
    this.traffic.bytes += bytes.length;
    try {
      this.read(parse(wire.ServerFrameSchema, bytes));
    } catch (error) {
      if (!(error instanceof BadFrame)) throw error;
      this.close(`bad frame from the shard: ${error.message}`);
    }
  }

  takeFrame(): Uint8Array | undefined {
    if (this.status === "closed" && !this.parting) return undefined;

    const joining = this.handshake.outbox.take();
    const frame = joined(this.lifeline.complete(joining.length > 0 || this.cutOff ? joining : this.outbox.take()));
    this.traffic.sentBytes += frame.length;
    if (frame.length > 0) return frame;

    this.parting = false;
    return undefined;
  }

  close(reason: string): void {
    if (this.status === "closed") return;

    // A shard that has been asked to join has the character, or is about to.
    if (this.handshake.result && this.lifeline.linked) {
      if (this.cutOff) this.giveUpUnsent();
      this.lifeline.logOut();
      this.parting = true;
    }
    this.end(reason);
  }

  dropped(reason: string): void {
    this.parting = false;
    if (this.status === "closed") return;

    if (this.journey.underWay) {
      this.handshake = new Handshake(this.cache, this.login.animations);
      if (!this.journey.drop()) this.end(`the character could not be followed: ${reason}`);
      return;
    }

    const tried = this.lifeline.resuming;
    if (!this.play || !this.lifeline.drop()) {
      return this.end(tried ? `the connection was lost, and its grace period is over: ${reason}` : reason);
    }
    this.play.view.walker.freeze(this.clock.now);
    this.play.caster.dropHeld("stale");
    this.giveUpUnsent();
    if (!tried) this.journal.add("status", "resuming");
  }

  redial(): boolean {
    if (this.status === "resuming") return this.lifeline.redial();
    if (this.status === "closed" || !this.journey.redial()) return false;

    this.greet();
    return true;
  }

  private greet(): void {
    const { ticket } = this.journey;
    const login = ticket ? { ...this.identity, onwardTicket: ticket } : this.login;
    this.handshake.outbox.say({ hello: { ...GREETING, ...login } });
  }

  private depart(onward: wire.Onward): void {
    const view = this.journey.underWay ? undefined : this.play?.view;
    if (!this.journey.setOut(onward)) return this.end("the shards keep sending the client on, and none takes it");

    this.handshake = new Handshake(this.cache, this.login.animations);
    this.lifeline = new Lifeline(this.identity, this.clock);
    if (view || onward.scene) this.journal.add("depart", { scene: onward.scene });
    if (!view) return;

    this.giveUpAll();
    view.mirror.clear();
    view.surroundings.leave();
    this.journal.add("status", "travelling");
  }

  private end(reason: string): void {
    this.closeReason = reason;
    this.giveUpAll();
    this.journal.add("status", "closed");
  }

  private giveUpAll(): void {
    this.play?.view.walker.freeze(this.clock.now);
    this.play?.caster.dropHeld("stale");
    if (!this.parting) this.giveUpUnsent();
    for (const request of this.outbox.takeUnanswered()) this.giveUp({ request, lost: true });
  }

  /** Answers a request that the shard never will. */
  private giveUp(verdict: Omit<Verdict, "refusal">): void {
    this.play?.view.book.settle(verdict.request, true);
    this.journal.add("verdict", { ...verdict, refusal: "stale" });
  }

  private giveUpUnsent(): void {
    for (const request of this.outbox.abandon()) this.giveUp({ request, unsent: true });
  }

  private read(frame: wire.ServerFrame): void {
    for (const chunk of frame.actions) this.actions.read(chunk);
    if (frame.welcome) this.handshake.readWelcome(frame.welcome);
    if (frame.chunk) this.handshake.readChunk(frame.chunk);

    if (frame.self) this.begin(frame.self, frame);
    if (this.play && this.status === "playing" && frame.actions.length === 0) this.apply(this.play.view, frame);
    if (frame.goodbye) this.readGoodbye(frame.goodbye);
  }

  private readGoodbye({ reason, message, onward = create(wire.OnwardSchema) }: wire.Goodbye): void {
    if (reason === wire.Goodbye_Reason.MOVED) this.depart(onward);
    else this.end(message || "the shard gave no reason");
  }

  /** For the first frame of a connection. */
  private begin(self: wire.Enter, frame: wire.ServerFrame): void {
    const { session } = frame;
    const { result } = this.handshake;
    if (!result || !session || this.status === "playing") throw new BadFrame("it begins a session out of turn");

    if (this.play) this.giveUpUnsent();
    if (this.status === "resuming") {
      for (const request of this.outbox.resume(Number(session.commands))) this.giveUp({ request, unsent: true });
      if (this.target !== undefined) this.setTarget(this.target);
      this.actions.askAgain();
    } else {
      this.catalogHash = result.catalogHash;
      const view = new View(result.scene, this.newCatalog(frame) ?? result.catalog, self, this);
      this.arrive(view, session.lastRequest);
    }

    this.lifeline.begin(session);
    this.witnessing.begin();
    this.journal.add("status", "playing");
    for (const verdict of session.missed) this.readVerdict(verdict);
  }

  private arrive(view: View, lastRequest: number): void {
    this.play = { view, caster: new Caster(view, this) };
    this.outbox.restart(lastRequest);
    this.inherited = this.outbox.request;
    this.target = undefined;
    this.clock.forget();
    this.actions.forget();
    this.journey.arrive();

    // The game has not asked for these in time, and their ids now name other things.
    this.journal.withdraw("strike", "hit", "interruption", "blocker");
    this.journal.add("arrive", view.scene);
  }

  /** The one that a frame brings, unless the client has it already. */
  private newCatalog({ catalog }: wire.ServerFrame): Catalog | undefined {
    if (catalog.length === 0 || hashOf(catalog) === this.catalogHash) return undefined;

    this.catalogHash = hashOf(catalog);
    this.cache.set(this.catalogHash, Uint8Array.from(catalog));
    return decodeCatalog(catalog);
  }

  private apply(view: View, frame: wire.ServerFrame): void {
    const catalog = this.newCatalog(frame);
    if (catalog) {
      view.reload(catalog);
      this.journal.add("catalog", catalog);
    }

    const { clock } = this;
    clock.hear(Number(frame.time));
    view.walker.keepTime(clock.now);
    view.surroundings.apply(frame);
    this.traffic.moves += view.mirror.apply(frame, clock.local);
    this.traffic.moveBytes += frame.moves.length;
    view.settleAim(frame.self !== undefined);
    if (frame.own) this.readOwn(view, frame.own);
    view.book.noteStates(view.self, clock.now);
  }

  private readOwn(view: View, own: wire.Own): void {
    view.book.read(own);
    for (const question of own.questions) this.witnessing.read(question);
    for (const verdict of own.verdicts) this.readVerdict(verdict);
    if (own.control) this.readControl(view, own.control);
    if (own.drivenTo.length > 0) view.walker.carry(view.reader.pose(own.drivenTo), this.clock.now);
  }

  private readControl(view: View, { epoch, speedSerial, ...sent }: wire.Control): void {
    const control = { epoch, speedSerial, body: view.mirror.find(Number(sent.body)), speed: measureOf(sent.speed) };
    const pose = { position: pointOf(sent.position), yaw: measureOf(sent.yaw) };
    const refusal = refusalOf(sent.correction);
    if (!view.walker.obey(control, pose, this.clock.now) || !refusal) return;

    this.heed(refusal);
    this.journal.add("correction", refusal);
  }

  private readVerdict({ request, explanation, ...verdict }: wire.Verdict): void {
    this.lifeline.heardVerdict();
    if (request !== 0 && request <= this.inherited) return;

    const refusal = refusalOf(verdict.refusal);
    const cast = this.play?.view.book.settle(request, refusal !== undefined);
    this.heed(refusal);
    this.outbox.answered(request);
    const delay = cast && this.clock.local - cast.sentAt;
    this.journal.add("verdict", { request, refusal, delay, ...(explanation === "" ? {} : { explanation }) });
  }

  /** A stamp from the future means that the local clock has run fast. It would stay ahead for ever. */
  private heed(refusal: Refusal | undefined): void {
    if (refusal === "bad_stamp") this.clock.restart();
  }
}

function refusalOf(refusal: number): Refusal | undefined {
  return refusal === 0 ? undefined : (REFUSALS[refusal - 1] ?? "unable");
}
