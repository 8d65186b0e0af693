// Everything that is laid over the scene, kept up to date each frame.
import type { Client } from "@fray/client";
import type { Controls } from "../input/controls";
import type { Player } from "../play/player";
import { riddenVehicle } from "../play/rides";
import type { Stage } from "../view/stage";
import { explain } from "../words";
import { element, setShown } from "./dom";
import { Frame } from "./frames";
import { Minimap } from "./minimap";
import { announce, News } from "./news";
import { showPassages } from "./passage";
import { showSeats } from "./seats";
import { SkillBar } from "./skill_bar";

export class Hud {
  private readonly frames: Record<"self" | "vehicle" | "target" | "boss", Frame>;
  private readonly skills: SkillBar;
  private minimap: Minimap;

  constructor(
    private readonly client: Client,
    private readonly player: Player,
    private readonly stage: Stage,
    controls: Controls,
  ) {
    const frame = (id: string): Frame => new Frame(element(id), client);
    this.frames = { self: frame("self"), vehicle: frame("vehicle"), target: frame("target"), boss: frame("boss") };
    this.skills = new SkillBar(client, controls);
    this.minimap = new Minimap(stage.ground.land, client.scene.portals);
    client.on("arrive", ({ portals }) => (this.minimap = new Minimap(stage.ground.land, portals)));

    new News(client);
    showPassages(client);
    client.on("verdict", ({ refusal, explanation, lost }) => {
      if (refusal && refusal !== "interrupted" && !lost) announce(explanation ?? explain(refusal));
    });
  }

  show(): void {
    const { client, frames } = this;
    const { actors } = this.stage;
    const self = actors.find(client.self.id);
    const target = actors.find(this.player.target?.id ?? 0);
    const vehicle = actors.find(riddenVehicle(client)?.id ?? 0);
    const boss = actors.all.find(({ entity, keeper }) => entity.archetype.boss && !keeper && entity.health > 0);

    if (self) this.minimap.show(actors.all, self);
    frames.self.show(self);
    frames.vehicle.show(vehicle);
    frames.boss.show(boss);
    frames.target.show(target === boss || target === vehicle ? undefined : target);
    this.skills.show();
    showSeats(client, this.player);
    setShown(element("fallen"), client.self.health === 0);
    setShown(element("resuming"), client.status === "resuming");
  }
}
