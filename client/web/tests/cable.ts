// A TCP relay on loopback between a page and its shard, which a test can cut.
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export class Cable {
  private readonly sockets = new Set<Socket>();
  /** While it is cut, new connections wait here. */
  private waiting: Socket[] | undefined;
  private readonly server = createServer((page) => {
    this.keep(page);
    if (this.waiting) this.waiting.push(page);
    else this.relay(page);
  });

  constructor(private readonly shardUrl: string) {}

  /** Returns the address to open in place of the shard's. */
  async lay(): Promise<string> {
    await once(this.server.unref().listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/`;
  }

  cut(): void {
    this.waiting = [];
    for (const socket of this.sockets) socket.destroy();
  }

  mend(): void {
    for (const page of this.waiting ?? []) if (!page.destroyed) this.relay(page);
    this.waiting = undefined;
  }

  private keep(socket: Socket): Socket {
    this.sockets.add(socket);
    socket.on("error", () => socket.destroy()).on("close", () => this.sockets.delete(socket));
    return socket.setNoDelay().unref();
  }

  private relay(page: Socket): void {
    const shard = this.keep(connect(Number(new URL(this.shardUrl).port), "127.0.0.1"));
    page.pipe(shard).pipe(page);
  }
}
