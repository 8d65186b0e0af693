import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";

import { Shard } from "./shard.js";

/** A project with the packed SDK, its declared dependencies and `extras`. It takes them from here, with no network. */
function freshProject(project: string, extras: string[]): void {
  const packed = execFileSync("npm", ["pack", "--silent", "--pack-destination", project], { encoding: "utf8" }).trim();
  const installed = join(project, "node_modules/@fray/client");
  mkdirSync(installed, { recursive: true });
  execFileSync("tar", ["-xzf", join(project, packed), "-C", installed, "--strip-components=1"]);

  const manifest = JSON.parse(readFileSync(join(installed, "package.json"), "utf8")) as { dependencies: object };
  for (const name of [...Object.keys(manifest.dependencies), ...extras]) {
    const link = join(project, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(resolve("node_modules", name), link);
  }
}

test("a fresh project compiles the manual's client against the packed SDK, and it lands a hit", async (t) => {
  const project = mkdtempSync(join(tmpdir(), "fray-"));
  t.after(() => rmSync(project, { recursive: true }));
  freshProject(project, ["ws", "@types/ws", "@types/node"]);

  const [, example = ""] = /```ts\n(.*?)```/s.exec(readFileSync("../../docs/typescript.md", "utf8")) ?? [];
  writeFileSync(join(project, "main.mts"), example);
  const strict = ["--strict", "--module", "nodenext", "--target", "es2022", "--types", "node"];
  execFileSync(resolve("node_modules/.bin/tsc"), [...strict, "main.mts"], { cwd: project, stdio: "inherit" });

  const shard = await Shard.start(t, "../../examples/arena");
  const output = execFileSync(process.execPath, ["main.mjs", shard.url], { cwd: project, timeout: 200_000 });
  assert.match(output.toString(), /^hit \w+ for \d+$/m);
});
