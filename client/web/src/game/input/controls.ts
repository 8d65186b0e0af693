// What keys, the mouse and fingers all come down to. Each acts in its own event, so the next frame shows it.
import type { Client, Skill } from "@fray/client";
import { yawToward } from "@fray/client";
import type { Pixel } from "../../draw/geometry";
import { type Aim, needsAiming, placeOf, type Pointing } from "../play/aim";
import { barOf, type Player } from "../play/player";
import { riddenVehicle, vehicleAtHand } from "../play/rides";
import { ripple } from "../view/flashes";
import type { Stage } from "../view/stage";

/** Dragging a skill's button this many pixels aims at its full range. */
const FULL_DRAG = 90;
/** A gunner's aim is sent when it has turned this far. */
const TURN_STEP = 0.1;

export class Controls {
  /** Where the mouse is, while it is over the scene. */
  mouse: Pixel | undefined;
  /** The mouse is held down, and the player follows it. */
  leading = false;
  private held: { slot: number; skill: Skill; drag?: Pixel | undefined } | undefined;
  private gunYaw = 0;

  constructor(
    private readonly client: Client,
    private readonly player: Player,
    private readonly stage: Stage,
  ) {
    client.on("catalog", () => this.dropAim());
    client.on("arrive", () => {
      this.dropAim();
      this.leading = false;
    });
  }

  get aiming(): { skill: Skill; aim: Aim } | undefined {
    const skill = this.held?.skill;
    return skill && needsAiming(skill) ? { skill, aim: this.player.aim(skill, this.pointing()) } : undefined;
  }

  get heldSlot(): number | undefined {
    return this.held?.slot;
  }

  /** Only the direction counts. */
  steer(x: number, z: number): void {
    const length = Math.hypot(x, z);
    this.player.steer(length > 0 ? { x: x / length, z: z / length } : undefined);
  }

  /** Returns whether it was a walk, and not on a foe or a vehicle within `slack` pixels. */
  click(pixel: Pixel, slack: number): boolean {
    const actor = this.stage.actors.at(pixel, this.stage.camera, slack);
    if (actor && actor.entity !== riddenVehicle(this.client) && this.player.approach(actor.entity)) return false;

    const floor = this.stage.floorAt(pixel);
    this.stage.spectacle.flashes.add(ripple(floor, "#fff6d8"));
    this.player.goTo(floor);
    return true;
  }

  press(slot: number): void {
    const skill = barOf(this.client)[slot];
    if (!skill) return;

    this.held = { slot, skill };
    if (!needsAiming(skill)) this.player.cast(skill, this.pointing());
  }

  /** In pixels from where a skill's button was pressed. */
  drag(drag: Pixel | undefined): void {
    if (this.held) this.held.drag = drag;
  }

  release(slot: number): void {
    if (this.held?.slot !== slot) return;

    if (needsAiming(this.held.skill)) this.player.cast(this.held.skill, this.pointing());
    this.held = undefined;
  }

  dropAim(): void {
    this.held = undefined;
  }

  cancel(): void {
    if (this.held) this.dropAim();
    else this.player.select(undefined);
  }

  selectNext(): void {
    this.player.selectNext();
  }

  jump(): void {
    this.client.jump();
  }

  boardOrLeave(): void {
    const vehicle = vehicleAtHand(this.client);
    if (riddenVehicle(this.client)) this.client.alight();
    else if (vehicle) this.player.board(vehicle);
  }

  update(): void {
    const { client, player, mouse } = this;
    if (this.leading && mouse) player.goTo(this.stage.floorAt(mouse));

    const skill = this.held?.skill;
    if (skill?.aim === "enemy" && player.idle && client.readyAt(skill.key) <= client.now) {
      player.cast(skill, this.pointing(), true);
    }
    if (mouse && riddenVehicle(client) && client.body === 0) this.turnGun(mouse);
  }

  private turnGun(mouse: Pixel): void {
    const yaw = yawToward(placeOf(this.client, this.client.self), this.stage.floorAt(mouse));
    if (Math.abs(yaw - this.gunYaw) < TURN_STEP) return;

    this.gunYaw = yaw;
    this.client.face(yaw);
  }

  private pointing(): Pointing {
    const { mouse, stage, held } = this;
    if (held?.drag) {
      const { x, y, z } = placeOf(this.client, this.client.self);
      const scale = Math.max(held.skill.range, 1) / FULL_DRAG;
      return { floor: { x: x + held.drag.x * scale, y, z: z + held.drag.y * scale } };
    }
    return mouse ? { floor: stage.floorAt(mouse), over: stage.actors.at(mouse, stage.camera, 6)?.entity } : {};
  }
}
