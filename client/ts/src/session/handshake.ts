// From the welcome to the join: fetches the assets that the cache lacks.
import type { Vec3 } from "../geometry.js";
import { Terrain } from "../map/terrain.js";
import type { Animations } from "../rules/animations.js";
import type { Catalog } from "../rules/catalog.js";
import { decodeIndex } from "../wire/decode_animations.js";
import { decodeCatalog } from "../wire/decode_catalog.js";
import { decodeBlockers, decodeGrid } from "../wire/decode_map.js";
import { wire } from "../wire/messages.js";
import { BadFrame, hashOf, joined, measureOf, pointOf, rowOf } from "../wire/reading.js";
import { Outbox } from "./outbox.js";

const LARGEST_ASSET = 2 ** 30;

/**
 * The bytes of assets, by hash; a Map will do. Clients that share one fetch each asset once, and a game may fill it
 * with what it ships or has kept. Bytes that do not match their hash are fetched anew.
 */
export interface AssetCache {
  get(hash: bigint): Uint8Array | undefined;
  set(hash: bigint, bytes: Uint8Array): unknown;
}

/** A region that sends whoever enters it to another scene. The shard decides that; this is for drawing it. */
export interface Portal {
  /** That of its region. */
  readonly key: string;
  /** Its middle, on the ground. */
  readonly at: Vec3;
  /** Above 0 for a disc. Otherwise it is a box, as wide and deep along its own x and z. */
  readonly radius: number;
  readonly width: number;
  readonly depth: number;
  readonly yaw: number;
  /** Where it leads, and whether each party has an instance of that. */
  readonly scene: string;
  readonly instanced: boolean;
}

/** The scene that a client is in. */
export interface Scene {
  readonly key: string;
  readonly tick: number;
  /** The most entities that a view holds. */
  readonly cap: number;
  /** Others' positions are rounded to a whole number of steps from the origin. */
  readonly origin: Vec3;
  readonly step: number;
  readonly regions: readonly string[];
  readonly portals: readonly Portal[];
  /** Its blockers follow the shard's. */
  readonly terrain: Terrain;
  readonly animations: Animations;
  /** Whether the login named other animations than these. */
  readonly animationsOutOfDate: boolean;
}

export function cached(cache: AssetCache, hash: bigint): Uint8Array | undefined {
  const bytes = cache.get(hash);
  return bytes && hashOf(bytes) === hash ? bytes : undefined;
}

/** An asset that is on its way, in order. */
export class Download {
  offset = 0;
  private readonly chunks: Uint8Array[] = [];

  constructor(
    readonly hash: bigint,
    private readonly size: number,
  ) {
    if (size > LARGEST_ASSET) throw new BadFrame("an asset is over 1 GiB");
  }

  /** Returns the asset once it is whole. */
  add({ hash, offset, data }: wire.Chunk | wire.ActionChunk): Uint8Array | undefined {
    if (hash !== this.hash || Number(offset) !== this.offset || data.length === 0) throw unasked();

    // A transport may use the frame's memory again.
    this.chunks.push(Uint8Array.from(data));
    this.offset += data.length;
    if (this.offset < this.size) return undefined;

    const bytes = joined(this.chunks);
    if (hashOf(bytes) !== this.hash) throw new BadFrame("an asset does not match its hash");
    return bytes;
  }
}

export function unasked(): BadFrame {
  return new BadFrame("it holds a chunk that was not asked for");
}

function portalOf({ scene, instanced, ...sent }: wire.Portal, regions: readonly string[]): Portal {
  const size = { radius: measureOf(sent.radius), width: measureOf(sent.width), depth: measureOf(sent.depth) };
  if (Math.min(...Object.values(size)) < 0) throw new BadFrame("a portal's size is impossible");

  const pose = { at: pointOf(sent.at), yaw: measureOf(sent.yaw) };
  return { key: rowOf(regions, sent.region), ...pose, ...size, scene, instanced };
}

export class Handshake {
  /** Set when it asks to join. */
  result: { scene: Scene; catalog: Catalog; catalogHash: bigint } | undefined;

  /** A game's commands have another, so that none can get in before the join. */
  readonly outbox = new Outbox();

  private welcome: wire.Welcome | undefined;
  private download: Download | undefined;
  private readonly assets = new Map<bigint, Uint8Array>();

  constructor(
    private readonly cache: AssetCache,
    private readonly ownAnimations: bigint | undefined,
  ) {}

  readWelcome(welcome: wire.Welcome): void {
    if (this.welcome) throw new BadFrame("it is a second welcome");
    if (welcome.version !== 1 || welcome.codec !== wire.Codec.PACKED_16) {
      throw new BadFrame("it picks a version or codec that was not offered");
    }
    if (measureOf(welcome.step) <= 0) throw new BadFrame("its step is impossible");

    this.welcome = welcome;
    this.goOn(welcome);
  }

  readChunk(chunk: wire.Chunk): void {
    if (!this.download || !this.welcome) throw unasked();

    const bytes = this.download.add(chunk);
    if (bytes) {
      this.assets.set(chunk.hash, bytes);
      this.cache.set(chunk.hash, bytes);
      this.download = undefined;
    }
    this.goOn(this.welcome);
  }

  private goOn(welcome: wire.Welcome): void {
    const { catalog, animations, terrain, blockers } = welcome;
    this.download ??= this.nextDownload([catalog, animations, terrain, blockers]);
    if (this.download) {
      return this.outbox.say({ fetch: { hash: this.download.hash, offset: BigInt(this.download.offset) } });
    }

    const bytesOf = (asset?: wire.Asset): Uint8Array => (asset && this.assets.get(asset.hash)) ?? new Uint8Array();
    const scene = {
      key: welcome.scene,
      tick: welcome.tick,
      cap: welcome.cap,
      origin: pointOf(welcome.origin),
      step: welcome.step,
      regions: welcome.regions,
      portals: welcome.portals.map((portal) => portalOf(portal, welcome.regions)),
      terrain: new Terrain(decodeGrid(bytesOf(terrain)), decodeBlockers(bytesOf(blockers))),
      animations: decodeIndex(bytesOf(animations)),
      animationsOutOfDate: this.ownAnimations !== undefined && this.ownAnimations !== animations?.hash,
    };
    this.result = { scene, catalog: decodeCatalog(bytesOf(catalog)), catalogHash: catalog?.hash ?? 0n };
    this.assets.clear();
    this.outbox.say({ join: true });
  }

  private nextDownload(assets: (wire.Asset | undefined)[]): Download | undefined {
    for (const asset of assets) {
      if (!asset?.size || this.assets.has(asset.hash)) continue;

      const bytes = cached(this.cache, asset.hash);
      if (!bytes) return new Download(asset.hash, Number(asset.size));
      this.assets.set(asset.hash, bytes);
    }
    return undefined;
  }
}
