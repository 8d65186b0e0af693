// The live page: joins the shard's feed to the canvas and the controls.
import { drawLegend } from "./draw/legend";
import { penOf } from "../draw/pen";
import { Camera } from "./model/camera";
import { Feed } from "./shard/feed";
import type { Snapshot } from "./shard/messages";
import { Stage } from "./stage";
import { element, setShown, setText } from "./ui/dom";
import { showSnapshot } from "./ui/panel";
import { Pointer } from "./ui/pointer";
import { onScenePicked, sceneInAddress, showScenes } from "./ui/scene_picker";
import { connectToolbar, onClick, showMode } from "./ui/toolbar";

const canvas = element("stage", HTMLCanvasElement);
const legend = element("legend", HTMLCanvasElement);
const camera = new Camera();
let stage: Stage | undefined;
let latest: Snapshot | undefined;
let lastFrame = performance.now();

function notify(message: string): void {
  setText("notice", message);
  setShown("notice", message !== "");
}

const feed = new Feed({
  scenes: showScenes,
  map(map) {
    stage = new Stage(penOf(canvas), camera, map);
  },
  snapshot(snapshot) {
    if (!stage) return;
    latest = snapshot;
    stage.playback.add(snapshot);
    showSnapshot(snapshot, stage.map.interest);
    notify("");
  },
  trouble(message) {
    notify(`${message}\nTrying again…`);
  },
});

const pointer = new Pointer(canvas, camera, (at) => {
  const player = stage?.playerAt(at);
  if (player !== undefined) feed.watch(player);
});

function open(scene: string): void {
  notify("Loading the scene…");
  feed.open(scene);
}

function watchNext(): void {
  const players = latest?.entities.filter(({ player }) => player) ?? [];
  const next = players[players.findIndex(({ id }) => id === latest?.watch?.id) + 1] ?? players[0];
  if (next) feed.watch(next.id);
  if (camera.mode === "free") camera.follow();
}

function frame(now: number): void {
  requestAnimationFrame(frame);
  stage?.frame(Math.max(now - lastFrame, 0), pointer.at);
  lastFrame = now;

  canvas.classList.toggle("over-player", pointer.at !== null && stage?.playerAt(pointer.at) !== undefined);
  showMode(camera);
}

new ResizeObserver(() => {
  drawLegend(penOf(legend));
}).observe(legend);
connectToolbar(camera);
onClick("next", watchNext);
onScenePicked(open);
open(sceneInAddress());
requestAnimationFrame(frame);
