// Walking: by a direction that is held, or to a place.
import type { Client, Vec3 } from "@fray/client";
import { flatDistance } from "@fray/client";
import { distance, type Point } from "../../draw/geometry";
import { placeOf } from "./aim";

/** A held direction is a walk to a point this far off. */
const LOOK_AHEAD = 30;
const DETOUR = 20;
const REST_MS = 400;

export class Legs {
  /** Of length 1. */
  private heading: Point | undefined;
  private goal: Vec3 | undefined;
  private nextSearch = 0;

  constructor(private readonly client: Client) {}

  get steered(): boolean {
    return this.heading !== undefined;
  }

  /** Returns whether that was a change. */
  steer(heading: Point | undefined): boolean {
    if (heading && this.heading ? distance(heading, this.heading) < 0.08 : heading === this.heading) return false;

    this.heading = heading;
    if (heading) this.walkOn(heading);
    else this.client.stop();
    return true;
  }

  /** Goes round walls, or straight at a place that has no way to it. A goal near the last keeps its path. */
  goTo(goal: Vec3): void {
    const { client } = this;
    if (client.body === 0 || (client.walking && this.goal && flatDistance(goal, this.goal) < 0.7)) return;

    // A search that fails is the costly kind, so it is kept short, and is not made again at once.
    const longest = 2 * flatDistance(placeOf(client, client.self), goal) + DETOUR;
    const searching = client.now >= this.nextSearch;
    const path = searching ? client.path(goal, longest) : [];
    if (searching && path.length === 0) this.nextSearch = client.now + REST_MS;

    this.goal = goal;
    client.walk(path.length > 0 ? path : [goal]);
  }

  /** A held direction goes on after whatever ended the walk, but does not break off a cast that stopped it. */
  update(): void {
    const { client, heading } = this;
    if (heading && !client.walking && !client.casting) this.walkOn(heading);
  }

  private walkOn({ x, z }: Point): void {
    const body = this.client.find(this.client.body);
    if (!body) return;

    const from = placeOf(this.client, body);
    this.goal = undefined;
    this.client.walk([{ x: from.x + x * LOOK_AHEAD, y: from.y, z: from.z + z * LOOK_AHEAD }], { ledges: "drop" });
  }
}
