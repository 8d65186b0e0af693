// The live map: joins the shard's snapshots to the canvas, and a click to the inspector.
import { penOf } from "../../draw/pen";
import { drawLegend } from "../draw/legend";
import { Camera } from "../model/camera";
import type { Entity, Snapshot } from "../shard/messages";
import { get } from "../shard/requests";
import type { Visit } from "../shard/visit";
import { Stage } from "../stage";
import { type Place, whereOf } from "../ui/address";
import { element, fill, onClick } from "../ui/dom";
import { showInspection, showNobody } from "../ui/inspector";
import { showSnapshot } from "../ui/panel";
import { Pointer } from "../ui/pointer";
import { connectToolbar, showMode } from "../ui/toolbar";

const canvas = element("stage", HTMLCanvasElement);
const legend = element("legend", HTMLCanvasElement);
const camera = new Camera();
let stage: Stage | undefined;
let latest: Snapshot | undefined;
/** The time of the last snapshot of an unbroken run of them. */
let reached: number | undefined;
/** The player whose view is shown, and the entity in the inspector. With 0, the shard's choice of player is both. */
let watched = 0;
let picked = 0;

function pick({ id, player }: Entity): void {
  picked = id;
  if (player) watched = id;
}

const pointer = new Pointer(canvas, camera, (at) => {
  const entity = stage?.entityAt(at);
  if (entity) pick(entity);
});

new ResizeObserver(() => {
  drawLegend(penOf(legend));
}).observe(legend);
connectToolbar(camera);

onClick("next", () => {
  const players = latest?.entities.filter(({ player }) => player) ?? [];
  const next = players[players.findIndex(({ id }) => id === watched) + 1] ?? players[0];
  if (next) pick(next);
  if (camera.mode === "free") camera.follow();
});

function animate(visit: Visit): void {
  let last = performance.now();
  const frame = (now: number): void => {
    if (visit.signal.aborted) return;

    requestAnimationFrame(frame);
    stage?.frame(Math.max(now - last, 0), pointer.at, picked);
    last = now;
    canvas.classList.toggle("over-entity", pointer.at !== null && stage?.entityAt(pointer.at) !== undefined);
    showMode(camera);
  };
  requestAnimationFrame(frame);
}

/** After any failure it begins again from the map, since the shard that comes back may run another game. */
async function advance(place: Place, signal: AbortSignal): Promise<void> {
  const where = whereOf(place);
  const after = reached;
  reached = undefined;
  if (after === undefined || !stage) stage = new Stage(penOf(canvas), camera, await get("map", where, signal));

  const asked = watched;
  const snapshot = await get("live", { ...where, watch: asked, after: after ?? 0 }, signal);
  if (snapshot.time < (after ?? 0)) return;

  // Stay with the shard's choice, unless the operator has made one meanwhile.
  if (watched === asked) watched = snapshot.watch?.id ?? 0;
  picked ||= watched;
  latest = snapshot;
  reached = snapshot.time;
  stage.playback.add(snapshot);
  showSnapshot(snapshot, stage.map.interest);
}

export function visitMap(visit: Visit, place: Place): void {
  stage = latest = reached = undefined;
  watched = picked = place.entity;
  showNobody("Click anyone on the map to look inside.");
  fill("log");
  fill("log-of");

  animate(visit);
  visit.poll(100, () => advance(place, visit.signal));
  visit.poll(300, async () => {
    const id = picked;
    if (id === 0) return;

    const inspection = await get("entity", { ...whereOf(place), id }, visit.signal);
    if (id === picked) showInspection(inspection, latest?.entities.find((each) => each.id === id));
  });
}
