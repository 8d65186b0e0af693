// A scene's Lua: what has failed, where its time goes, and its heap.
import { penOf } from "../../draw/pen";
import { drawBlockMap, FREE, USED } from "../draw/block_map";
import type { Heap, HeapEvent, ProfileRow, Scripts } from "../shard/reports";
import { get, post } from "../shard/requests";
import type { Visit } from "../shard/visit";
import { here, type Place, whereOf } from "../ui/address";
import { type Child, create, element, fill, onClick } from "../ui/dom";
import { ago, bytes, cost, percent, place, span, sum, whole } from "../ui/format";
import { bar, figure, keyLines, table } from "../ui/parts";
import { announce } from "../ui/toast";

const HEAP_EVENTS: Record<HeapEvent["kind"], string> = {
  warning: "Fragmented",
  trimmed: "Trimmed",
  swap_started: "Began to move",
  swap_completed: "Moved to a fresh VM",
  swap_refused: "Kept the old VM",
};

const blocks = penOf(element("blocks", HTMLCanvasElement));

onClick("trim", () => {
  announce(post("defragment", { ...whereOf(here()), mode: "light" }), "Trimmed the heap.");
});
onClick("defragment", () => {
  announce(post("defragment", { ...whereOf(here()), mode: "full" }), "Asked for a fresh VM.");
});

function showErrors({ time, errors }: Scripts): void {
  const list = table(errors, "No script has failed in this scene.", [
    { title: "where", cell: (error) => [create("code", place(error)), create("small", error.cause)] },
    { title: "message", cell: ({ message }) => create("span.bad", message) },
    { title: "times", classes: "number", cell: ({ count }) => whole(count) },
    { title: "last", classes: "number.spare", cell: (error) => ago(error.time, time) },
  ]);
  fill("script-errors", list);
}

function showProfile({ time, profiled_since, profile }: Scripts): void {
  const total = sum(profile.map((each) => each.total_ms));
  const name = (each: ProfileRow): Child[] => [each.name || "unnamed", create("small", place(each))];

  fill("profiled", `${cost(total)} in Lua over ${span(time - profiled_since)}`);
  const list = table(profile, "No function has been called yet.", [
    { title: "function", cell: name },
    { title: "calls", classes: "number", cell: ({ calls }) => whole(calls) },
    { title: "mean", classes: "number", cell: ({ total_ms, calls }) => cost(total_ms / Math.max(calls, 1)) },
    { title: "in all", classes: "number", cell: ({ total_ms }) => cost(total_ms) },
    { title: "", classes: "spare", cell: ({ total_ms }) => bar({ colour: USED, share: total_ms / total }) },
  ]);
  fill("profile", list);
}

function describeEvent({ kind, text, held_before, held_after }: HeapEvent): Child[] {
  const shrank = kind === "trimmed" || kind === "swap_completed";
  const title = create(kind === "swap_refused" || kind === "warning" ? "span.warn" : "span", HEAP_EVENTS[kind]);
  return [title, create("small", shrank ? `from ${bytes(held_before)} to ${bytes(held_after)}` : text)];
}

function showHeap(heap: Heap): void {
  // With little free, both shares are high in any healthy heap.
  const tone = (share: number, mark: number): "" | "warn" =>
    heap.free >= heap.marks.min_free && share >= mark ? "warn" : "";

  fill(
    "heap",
    figure("held", bytes(heap.held)),
    figure("in use", bytes(heap.in_use)),
    figure("free", bytes(heap.free)),
    figure("largest free", bytes(heap.largest_free)),
    figure("fragmentation", percent(heap.fragmentation), tone(heap.fragmentation, heap.marks.warn_fragmentation)),
    figure("waste", percent(heap.waste), tone(heap.waste, heap.marks.defragment_waste)),
  );
  drawBlockMap(blocks, heap.cells);

  const keys = keyLines([{ colour: USED, text: "used" }, { colour: FREE, text: "free" }]);
  fill("block-keys", ...keys, create("li.quiet", `a square is ${bytes(heap.cell_bytes)}`));
  const healthy = `Healthy. With under ${bytes(heap.marks.min_free)} free, fragmentation and waste do no harm.`;
  fill("heap-verdict", heap.free < heap.marks.min_free ? healthy : "");

  const telling = heap.events.filter(({ kind, text }) => kind !== "swap_started" || text !== "");
  const events = table(telling, "It has not been defragmented.", [
    { title: "event", cell: describeEvent },
    { title: "when", classes: "number", cell: ({ time }) => ago(time, heap.time) },
  ]);
  fill("heap-events", events);
}

export function visitScripts(visit: Visit, shown: Place): void {
  const where = whereOf(shown);
  visit.poll(1000, async () => {
    const scripts = await get("scripts", where, visit.signal);
    showErrors(scripts);
    showProfile(scripts);
  });
  visit.poll(1000, async () => {
    showHeap(await get("heap", where, visit.signal));
  });
}
