// A player that logs in and stands there. Its frames are put together by hand, so it can send what no SDK would.
import { once } from "node:events";
import { connect, type Socket } from "node:net";

/** A length-delimited field. Every number and length here is below 128, and so takes one byte. */
function field(number: number, bytes: Iterable<number>): number[] {
  return [(number << 3) | 2, [...bytes].length, ...bytes];
}

export class BarePlayer {
  private heard = Buffer.alloc(0);

  private constructor(private readonly socket: Socket) {
    socket.on("data", (bytes: Buffer) => (this.heard = Buffer.concat([this.heard, bytes])));
    socket.unref();
  }

  /** `address` is the shard's `listen`. */
  static async join(address: string, character: string): Promise<BarePlayer> {
    const { hostname, port } = new URL(`tcp://${address}`);
    const player = new BarePlayer(connect(Number(port), hostname));

    player.send(field(1, [...field(1, [1]), ...field(2, [1]), ...field(3, Buffer.from(character))]));
    await once(player.socket, "data");
    player.send([3 << 3, 1]);
    return player;
  }

  /** A move whose x is NaN. */
  cheat(): void {
    this.send(field(4, field(1, [(2 << 3) | 5, 0, 0, 0xc0, 0x7f])));
  }

  wasTold(text: string): boolean {
    return this.heard.includes(text);
  }

  private send(frame: number[]): void {
    this.socket.write(Uint8Array.of(frame.length, ...frame));
  }
}
