// The shard at a glance.
import { COLOUR } from "../../draw/palette";
import { penOf } from "../../draw/pen";
import { seriesColour } from "../draw/series";
import { drawTickChart } from "../draw/tick_chart";
import type { Animations, RunningScene, Status, Traffic } from "../shard/reports";
import { get } from "../shard/requests";
import type { Visit } from "../shard/visit";
import { go, nameOf } from "../ui/address";
import { button, type Child, create, element, fill } from "../ui/dom";
import { bytes, cost, counted, percent, short, span, sum, whole } from "../ui/format";
import { bar, figure, keyLines, row, table } from "../ui/parts";
import { whereIs } from "../ui/scene_picker";

const MOST_FAILURES = 5;
const STATE_COLOURS: Record<string, string> = {
  unloaded: "#46566a",
  loading: COLOUR.gold,
  in_use: "#5eead4",
  unused: "#4da6ff",
  pinned: "#c58bff",
  failed: COLOUR.danger,
};

const chart = penOf(element("tick-chart", HTMLCanvasElement));

function showHeadlines({ time, scenes, seconds, traffic }: Status): void {
  const players = sum(scenes.map((scene) => scene.players));
  const tick = Math.min(...scenes.map((scene) => scene.tick));
  const latest = seconds.at(-1);
  const mean = sum(Object.values(latest?.mean_ms ?? {}));
  const longest = Math.max(0, ...seconds.slice(-60).map((second) => second.longest_ms));
  const sent = sum(Object.values(traffic?.sent_bytes ?? {}));
  const tone = (took: number): "" | "warn" | "bad" => (took > tick ? "bad" : took > tick / 2 ? "warn" : "");

  fill(
    "headlines",
    figure("players", whole(players)),
    figure("mean tick", latest ? cost(mean) : "–", tone(mean)),
    figure("worst in 1 min", latest ? cost(longest) : "–", tone(longest)),
    figure("sent", traffic ? `${bytes(sent)}/s` : "–"),
    figure("to each player", traffic && players > 0 ? `${bytes(sent / players)}/s` : "–"),
    figure("running for", span(time)),
  );
}

function showTraffic(traffic: Traffic | null): void {
  if (!traffic) {
    fill("traffic", create("p.empty", "Counting…"));
    return;
  }

  const total = sum(Object.values(traffic.sent_bytes));
  const kinds = Object.entries(traffic.sent_bytes).map(([kind, count], index) =>
    create("div", row(kind, bytes(count)), bar({ colour: seriesColour(index), share: count / total })),
  );
  const { sent_frames, received_frames, received_bytes } = traffic;
  const frames = `${counted(sent_frames, "frame")} out; ${whole(received_frames)} in, of ${bytes(received_bytes)}`;
  fill("traffic", ...kinds, create("p.quiet", frames));
}

function describeScene(scene: RunningScene): Child[] {
  const link = button("link", nameOf(whereIs(scene)), () => {
    go({ part: "map", ...whereIs(scene), entity: 0 });
  });
  if (scene.shedding === 0) return [link];
  return [link, create("small.warn", `shedding ${scene.shedding === 1 ? "far" : "far and middle"} updates`)];
}

function showSceneTable({ scenes }: Status): void {
  const list = table(scenes, "No scene is running.", [
    { title: "scene", cell: describeScene },
    { title: "players", classes: "number", cell: ({ players }) => whole(players) },
    { title: "rate", classes: "number.spare", cell: ({ tick }) => `${short(1000 / tick)} Hz` },
    { title: "a step", classes: "number", cell: ({ step_ms }) => cost(step_ms) },
    { title: "of its tick", classes: "number", cell: ({ step_ms, tick }) => percent(step_ms / tick) },
    { title: "", cell: ({ step_ms, tick }) => bar({ colour: seriesColour(1), share: step_ms / tick }) },
  ]);
  fill("scenes", list);
}

function showAnimations(cache: Animations): void {
  const total = sum(Object.values(cache.states));
  const states = Object.entries(cache.states).map(([state, count]) => ({
    colour: STATE_COLOURS[state] ?? COLOUR.quiet,
    text: state.replace("_", " "),
    figure: whole(count),
    share: count / total,
  }));
  const failures = cache.actions
    .filter(({ failure }) => failure !== undefined)
    .slice(0, MOST_FAILURES)
    .map(({ raw_id, name, failure }) => create("li", create("code", `${raw_id} ${name}`), create("p", failure ?? "")));

  fill(
    "animations",
    bar(...states),
    create("ul.keys", ...keyLines(states)),
    create("p.quiet", `${bytes(cache.bytes)} held; it evicts past ${bytes(cache.line)}`),
    create("ul.problems.stack", ...failures),
  );
}

/** The frame asks for the status in any case, and hands it on. */
export function showStatus(status: Status): void {
  showHeadlines(status);
  drawTickChart(chart, status.seconds);
  const phases = Object.entries(status.seconds.at(-1)?.mean_ms ?? {});
  const keys = phases.map(([text, took], index) => ({ colour: seriesColour(index), text, figure: cost(took) }));
  fill("phases", ...keyLines(keys));
  showTraffic(status.traffic);
  showSceneTable(status);
}

export function visitOverview(visit: Visit): void {
  visit.poll(2000, async () => {
    showAnimations(await get("animations", {}, visit.signal));
  });
}
