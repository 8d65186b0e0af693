// The admin routes. Each call gives the answer, or throws an Error whose message is written for the operator.
import type { SceneMap, Snapshot } from "./messages";
import type { Animations, Content, Heap, Inspection, Players, Scripts, Status, Suspects } from "./reports";
import { currentToken } from "./token";

const PATIENCE_MS = 5000;
const MAP_PATIENCE_MS = 60_000;

interface Answers {
  status: Status;
  players: Players;
  map: SceneMap;
  live: Snapshot;
  entity: Inspection;
  suspects: Suspects;
  scripts: Scripts;
  heap: Heap;
  animations: Animations;
  content: Content;
}

interface Orders {
  kick: { character: string; reason: string };
  reload: { wait: boolean };
  skill: { key: string; enabled: boolean };
  defragment: { scene: string; instance: string; mode: "light" | "full" };
}

/** The shard will not take the token, or takes none. */
export class Locked extends Error {}

async function download(url: string, init: RequestInit, patience: number): Promise<{ status: number; body: string }> {
  const headers = { Authorization: `Bearer ${currentToken()}`, "Content-Type": "application/json" };
  try {
    const response = await fetch(url, { ...init, headers, cache: "no-store", signal: AbortSignal.timeout(patience) });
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

async function ask(url: string, init: RequestInit, patience = PATIENCE_MS): Promise<object> {
  const { status, body } = await download(url, init, patience);
  const answer = parse(body);
  if (typeof answer !== "object" || answer === null) throw new Error(`The answer (${status}) is not a shard's.`);
  if (status < 300) return answer;

  const reason = "error" in answer ? String(answer.error) : "no reason was given";
  if (status === 401 || status === 403) throw new Locked(`The shard refused: ${reason}.`);
  throw new Error(`The shard ${status < 500 ? "refused" : "failed"}: ${reason}.`);
}

/** It also throws if `visit` has ended meanwhile, so that a late answer is never shown. */
export async function get<Route extends keyof Answers>(
  route: Route,
  query: Record<string, string | number>,
  visit: AbortSignal,
): Promise<Answers[Route]> {
  const fields = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
  const answer = await ask(`admin/${route}?${fields.toString()}`, {}, route === "map" ? MAP_PATIENCE_MS : PATIENCE_MS);
  visit.throwIfAborted();
  return answer as Answers[Route];
}

export async function post<Route extends keyof Orders>(route: Route, order: Orders[Route]): Promise<void> {
  await ask(`admin/${route}`, { method: "POST", body: JSON.stringify(order) });
}
