// The cache that a client has unless it is given one. It forgets the assets that have gone unused the longest.
import type { AssetCache } from "./handshake.js";

export class RecentAssets implements AssetCache {
  /** The latest used is last. */
  private readonly assets = new Map<bigint, Uint8Array>();
  private size = 0;

  constructor(private readonly mostBytes = 64 * 2 ** 20) {}

  get(hash: bigint): Uint8Array | undefined {
    const bytes = this.assets.get(hash);
    if (bytes) this.set(hash, bytes);
    return bytes;
  }

  set(hash: bigint, bytes: Uint8Array): void {
    this.forget(hash);
    this.assets.set(hash, bytes);
    this.size += bytes.length;

    for (const oldest of this.assets.keys()) {
      if (this.size <= this.mostBytes || oldest === hash) return;
      this.forget(oldest);
    }
  }

  private forget(hash: bigint): void {
    this.size -= this.assets.get(hash)?.length ?? 0;
    this.assets.delete(hash);
  }
}
