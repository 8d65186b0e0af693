// A real shard and a real Chromium for one test. run.sh sets the environment.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";

/** Only a failure waits this long, so it can suit the slowest machine. */
const PATIENCE_MS = 60_000;
const RETRY_MS = 4000;
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

export const LAPTOP: BrowserContextOptions = { viewport: { width: 1024, height: 700 } };
export const PHONE: BrowserContextOptions = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

function setting(name: string): string {
  const value = process.env[name];
  assert.ok(value, `${name} is not set: start the tests with tests/run.sh`);
  return value;
}

export function program(): string {
  return setting("FRAY_PROGRAM");
}

/** A path from the repository's root. */
export function source(path: string): string {
  return `${setting("FRAY_SOURCE_DIR")}/${path}`;
}

/** Asks until the answer is wanted, and returns it. */
export async function until<T>(what: string, ask: () => Promise<T>, wanted: (answer: T) => boolean): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const answer = await ask();
    if (wanted(answer)) return answer;

    assert.ok(Date.now() < deadline, `gave up waiting until ${what}; the last answer was ${JSON.stringify(answer)}`);
    await sleep(50);
  }
}

/**
 * With `act`, it does that first, and again every few seconds. A stall on a busy machine can make a command stale, and
 * a person too would try again. Its failure counts for nothing, since a late success may have taken its button away.
 */
export async function untilText(
  page: Page,
  selector: string,
  wanted: string | RegExp,
  act?: () => Promise<unknown>,
): Promise<void> {
  let due = 0;
  const read = async (): Promise<string[]> => {
    if (act && Date.now() >= due) {
      await act().catch(console.warn);
      due = Date.now() + RETRY_MS;
    }
    return page.locator(selector).allInnerTexts();
  };
  const fits = (text: string): boolean => (typeof wanted === "string" ? text === wanted : wanted.test(text));
  await until(`${selector} reads ${String(wanted)}`, read, (all) => all.some(fits));
}

export interface Shard {
  /** With a slash at its end. */
  url: string;
  /** What `--json` printed once it was ready. */
  ready: Record<string, string>;
  stop(): Promise<void>;
}

export class Bench {
  /** What the pages logged as errors or threw. A test that causes one on purpose takes it out. */
  readonly errors: string[] = [];
  private readonly shards: Shard[] = [];

  constructor(private readonly browser: Browser) {}

  /** `command` is `serve` or `demo`, with its game and flags. It gets free ports on loopback, and keeps nothing. */
  shard(command: string[], env: Record<string, string> = {}): Promise<Shard> {
    const own = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--data", "", "--seed", "1", "--seconds", "600"];
    return this.start(program(), [...command, ...own, "--json"], env);
  }

  /** The arena on one shard and its meadow on another, which share a PostgreSQL of their own. */
  world(): Promise<Shard> {
    return this.start(source("deploy/world.sh"), ["--program", program(), "--http", "0", "--bots", "0", "--json"], {});
  }

  private async start(file: string, flags: string[], env: Record<string, string>): Promise<Shard> {
    const child = spawn(file, flags, {
      env: { ...process.env, ...env },
      stdio: ["ignore", "pipe", "inherit"],
    });
    const exited = once(child, "exit");
    const stop = async (): Promise<void> => {
      child.kill();
      await exited;
    };

    for await (const line of createInterface(child.stdout)) {
      const ready = JSON.parse(line) as Record<string, string>;
      const shard = { url: ready.page ?? `http://${ready.http ?? ""}/`, ready, stop };
      this.shards.push(shard);
      return shard;
    }
    throw new Error(`${file} ${flags.join(" ")} ended before it was ready`);
  }

  async open(url: string, device = LAPTOP): Promise<Page> {
    const page = await this.browser.newPage(device);
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.errors.push(error.stack ?? error.message));
    page.on("console", (message) => {
      if (message.type() === "error") this.errors.push(`${message.text()} (${message.location().url})`);
    });
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== new URL(url).origin) this.errors.push(`it asked for ${request.url()}`);
    });

    await page.goto(url);
    return page;
  }

  async close(): Promise<void> {
    await this.browser.close();
    await Promise.all(this.shards.map((shard) => shard.stop()));
  }
}

/** It also fails if a page logs an error, throws, or asks another host for anything. */
export function browserTest(name: string, body: (bench: Bench) => Promise<void>): void {
  void test(name, async () => {
    const bench = new Bench(await chromium.launch({ executablePath: setting("FRAY_CHROMIUM"), args: QUIET }));
    try {
      await body(bench);
      assert.deepEqual(bench.errors, []);
    } catch (failure) {
      for (const error of bench.errors) console.error(error);
      throw failure;
    } finally {
      await bench.close();
    }
  });
}
