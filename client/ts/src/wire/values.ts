// A game's own data, to and from the wire.
import { create } from "@bufbuild/protobuf";

import type { Value } from "../world/entity.js";
import { plain } from "./messages.js";

const DEEPEST = 16;
const LONE_SURROGATE = /\p{Surrogate}/u;

/** Whether it can be written as UTF-8. */
export function wellFormed(text: string): boolean {
  return !LONE_SURROGATE.test(text);
}

export function readValue(value: plain.Value | undefined): Value {
  const kind = value?.kind;
  switch (kind?.case) {
    case "boolean":
    case "number":
    case "text":
      return kind.value;
    case "integer":
      return Number(kind.value);
    case "list":
      return kind.value.items.map(readValue);
    case "map":
      // Unlike assignment, this keeps a key such as __proto__ an ordinary one.
      return Object.fromEntries(kind.value.entries.map((entry) => [entry.key, readValue(entry.value)]));
    case undefined:
      return null;
  }
}

/** Whole numbers go as integers. Throws RangeError for what the wire cannot hold. */
export function writeValue(value: Value, depth = 0): plain.Value {
  return create(plain.ValueSchema, { kind: kindOf(value, depth) });
}

function kindOf(value: Value, depth: number): plain.Value["kind"] {
  if (typeof value === "boolean") return { case: "boolean", value };
  if (typeof value === "string") return { case: "text", value: checked(value) };
  if (typeof value === "number") {
    if (!Number.isFinite(value)) throw new RangeError("a number must be finite");
    return Number.isSafeInteger(value) ? { case: "integer", value: BigInt(value) } : { case: "number", value };
  }
  if (!value) return { case: undefined };
  if (depth === DEEPEST) throw new RangeError(`tables nest at most ${DEEPEST} deep`);

  if (Array.isArray(value)) {
    const items = Array.from(value, (item: Value) => writeValue(item, depth + 1));
    return { case: "list", value: create(plain.ListSchema, { items }) };
  }
  const entry = ([key, item]: [string, Value]) => ({ key: checked(key), value: writeValue(item, depth + 1) });
  return { case: "map", value: create(plain.MapSchema, { entries: Object.entries(value).map(entry) }) };
}

function checked(text: string): string {
  if (!wellFormed(text)) throw new RangeError("text must be whole Unicode characters");
  return text;
}
