// Playing the game as a person would: by its buttons and keys, and by what its page shows.
import assert from "node:assert/strict";
import type { BrowserContextOptions, Page } from "playwright-core";
import { type Bench, source, until, untilText } from "./harness";

export const YARD = source("client/web/tests/yard");
export const ISLES = source("client/web/tests/isles");

export interface Place {
  x: number;
  z: number;
}

export async function join(
  bench: Bench,
  url: string,
  name: string,
  kind: string,
  device?: BrowserContextOptions,
): Promise<Page> {
  const page = await bench.open(url, device);
  await page.getByRole("radio", { name: kind }).check();
  await page.getByRole("textbox", { name: "Name" }).fill(name);
  await page.getByRole("button", { name: "Play" }).click();
  await page.locator("#self .health").waitFor();
  return page;
}

/** As written under the small map. */
export async function placeOf(page: Page): Promise<Place> {
  const [x = NaN, z = NaN] = (await page.locator("#place").innerText()).split(",").map(Number);
  return { x, z };
}

export function untilPlace(page: Page, wanted: (place: Place) => boolean): Promise<Place> {
  return until(`the player is where ${wanted.toString()}`, () => placeOf(page), wanted);
}

export async function holdUntil(page: Page, key: string, wanted: (place: Place) => boolean): Promise<Place> {
  await page.keyboard.down(key);
  const place = await untilPlace(page, wanted);
  await page.keyboard.up(key);
  return place;
}

/** Holds a key until the player is in that scene, and the curtain has lifted. */
export async function walkInto(page: Page, key: string, scene: string): Promise<void> {
  await page.locator("#self .health").waitFor();
  await page.keyboard.down(key);
  await untilText(page, "#scene", scene);
  await page.keyboard.up(key);
  assert.equal(await page.locator("#curtain").textContent(), scene);
  await page.locator("#curtain").waitFor({ state: "hidden" });
}

/** A point on the screen, so many pixels from its middle, where the player stands. */
export function beside(page: Page, right: number, down: number): { x: number; y: number } {
  const { width = 0, height = 0 } = page.viewportSize() ?? {};
  return { x: width / 2 + right, y: height / 2 + down };
}

/** One finger comes down and moves. Returns what lifts it. */
export async function drag(
  page: Page,
  from: { x: number; y: number },
  right: number,
  down: number,
): Promise<() => Promise<unknown>> {
  const screen = await page.context().newCDPSession(page);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [from] });
  await screen.send("Input.dispatchTouchEvent", {
    type: "touchMove",
    touchPoints: [{ x: from.x + right, y: from.y + down }],
  });
  return () => screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

/** The lowest pixel of the scene that is a strong red, which is below any name or bar. */
export function findRed(page: Page): Promise<{ x: number; y: number } | undefined> {
  return page.locator("#stage").evaluate((canvas: HTMLCanvasElement) => {
    const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    for (let index = pixels.length / 4 - 1; index >= 0; --index) {
      const [red = 0, green = 0] = pixels.slice(index * 4, index * 4 + 2);
      if (red > 210 && green < 120) return { x: index % canvas.width, y: Math.floor(index / canvas.width) };
    }
    return undefined;
  });
}
