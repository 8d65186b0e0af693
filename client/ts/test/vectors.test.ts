// The SDK's side of tests/vectors, which a C++ test holds the shard to.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { answer, forget } from "./oracle.js";

function same(expected: string, actual: string | undefined): boolean {
  return expected === actual || Math.abs(Number(expected) - Number(actual)) <= 1e-8;
}

function check(...files: string[]): void {
  forget();
  const lines = files.flatMap((file) => readFileSync(`../../tests/vectors/${file}`, "utf8").split(/\r?\n/));
  const faults = lines.filter((line) => /^\w/.test(line)).flatMap((line) => {
    const [question = [], expected = []] = line.split(" -> ").map((half) => half.split(" "));
    const actual = answer(question);
    const agree = actual.length === expected.length && expected.every((word, index) => same(word, actual[index]));
    return agree ? [] : `${line}, but the SDK says ${actual.join(" ")}`;
  });
  assert.deepEqual(faults, []);
}

test("the SDK keeps to the protocol's worked examples", () => check("examples.txt"));
test("the SDK walks and sees as the shard does", () => check("yard.txt", "terrain.txt"));
test("the SDK lays curves as the shard does", () => check("yard.txt", "motion.txt"));
test("the SDK times and shapes casts as the shard does", () => check("yard.txt", "casts.txt"));
