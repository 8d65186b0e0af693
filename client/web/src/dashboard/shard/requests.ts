// The shard's three requests. Each gives its answer, or throws an Error whose message is written for the viewer.
import type { SceneList, SceneMap, Snapshot } from "./messages";

const PATIENCE_MS = 5000;
const MAP_PATIENCE_MS = 60_000;
const LONGEST_REASON = 300;

async function download(url: string, patience: number): Promise<{ status: number; body: string }> {
  try {
    const response = await fetch(url, { cache: "no-store", signal: AbortSignal.timeout(patience) });
    return { status: response.status, body: await response.text() };
  } catch (cause) {
    throw new Error("The shard is not answering. Is it still running?", { cause });
  }
}

function parse(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return null;
  }
}

/** `keys` tell the shard's answer from that of a proxy or of another program on its port. */
async function get<T extends object>(url: string, keys: (keyof T & string)[], patience = PATIENCE_MS): Promise<T> {
  const { status, body } = await download(url, patience);
  if (status !== 200) {
    const verb = status < 500 ? "refused" : "failed";
    throw new Error(`The shard ${verb} (${status}): ${body.trim().slice(0, LONGEST_REASON) || "no reason given"}`);
  }

  const answer = parse(body);
  if (typeof answer !== "object" || answer === null) throw new Error(`The answer to ${url} is not a JSON object.`);

  const missing = keys.find((key) => !(key in answer));
  if (missing) throw new Error(`The answer to ${url} has no "${missing}".`);
  return answer as T;
}

export function getScenes(): Promise<SceneList> {
  return get<SceneList>("api/scenes", ["game", "scenes"]);
}

export function getMap(scene: string): Promise<SceneMap> {
  const url = `api/map?scene=${encodeURIComponent(scene)}`;
  return get<SceneMap>(url, ["width", "height", "cell", "origin", "runs", "heights", "interest"], MAP_PATIENCE_MS);
}

export function getSnapshot(scene: string, watch: number, after: number): Promise<Snapshot> {
  const url = `api/live?scene=${encodeURIComponent(scene)}&watch=${watch}&after=${after}`;
  return get<Snapshot>(url, ["time", "tick_ms", "entities", "watch", "hits", "strikes"]);
}
