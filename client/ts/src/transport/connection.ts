// Carries a client's frames over WebSocket, and reconnects when the link is lost.
// It follows a character to another shard in the same way, and never from wss:// to ws://.
import type { Client } from "../client.js";
import { DelayLine, type Lag } from "./delay_line.js";

/** A game that has not updated its client for this long, as in a hidden tab, has that done for it. */
const LONGEST_IDLE = 200;
const SERVICE_EVERY = 20;

/** The part of the standard WebSocket that is used, which the `ws` package has too. */
export interface Socket {
  binaryType: string;
  addEventListener(type: "open" | "close" | "error", listener: () => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  send(frame: Uint8Array): void;
  close(): void;
}

export interface ConnectionOptions {
  /** For where there is no global one, as in Node before 22. */
  readonly WebSocket?: new (url: string) => Socket;
  readonly lag?: Lag;
}

/** Connects at once. From then on it sends whatever the client has to say, and ends when the client has closed. */
export class Connection {
  /** Added to the real link's, for trying a game on a bad one. It may be changed at any time. */
  lag: Lag;

  private readonly WebSocket: new (url: string) => Socket;
  private readonly timer: ReturnType<typeof setInterval>;
  private readonly up = new DelayLine();
  private readonly down = new DelayLine();
  private link: { socket: Socket; open: boolean } | undefined;
  private updatedAt = -Infinity;
  private ended = false;

  /** `url` is that of a shard's `/ws`. */
  constructor(
    readonly client: Client,
    private url: string,
    options: ConnectionOptions = {},
  ) {
    const WebSocket = options.WebSocket ?? (globalThis as ConnectionOptions).WebSocket;
    if (!WebSocket) throw new TypeError("there is no global WebSocket: pass one, such as that of the ws package");

    this.WebSocket = WebSocket;
    this.lag = options.lag ?? { rtt: 0, jitter: 0 };
    this.dial();
    this.timer = setInterval(() => this.service(), SERVICE_EVERY);
    client.onUpdate = () => {
      this.updatedAt = performance.now();
      // By then the game has given this turn's commands too.
      queueMicrotask(() => this.flush());
    };
  }

  /** Logs out, so that the character leaves at once. Listeners hear the last of the client soon after. */
  close(): void {
    this.client.close();
    this.flush();
  }

  /** Breaks the link, as a network might. The client then resumes. */
  drop(reason = "the connection was dropped"): void {
    this.hangUp();
    this.client.dropped(reason);
  }

  private dial(): void {
    const socket = new this.WebSocket(this.url);
    const link = { socket, open: false };
    const current = (act: () => void): void => {
      if (this.link === link) this.down.put(this.lag, act);
    };
    const lost = (): void => current(() => this.drop(link.open ? "the connection was lost" : "it could not connect"));

    this.link = link;
    socket.binaryType = "arraybuffer";
    socket.addEventListener("error", lost);
    socket.addEventListener("close", lost);
    socket.addEventListener("open", () => current(() => {
      link.open = true;
      this.flush();
    }));
    socket.addEventListener("message", ({ data }) => current(() => {
      if (typeof data === "string") this.client.close("the shard sent text");
      else this.client.receive(new Uint8Array(data as ArrayBuffer));
      // A hidden tab's timers can be a minute apart, while its frames still come.
      this.service();
    }));
  }

  private hangUp(): void {
    const { link } = this;
    this.link = undefined;
    this.up.clear();
    this.down.clear();
    link?.socket.close();
  }

  private service(): void {
    const { client } = this;
    if (client.status === "closed") clearInterval(this.timer);
    this.flush();
    if (client.status === "closed" || performance.now() - this.updatedAt >= LONGEST_IDLE) client.update();

    if (client.linkDead()) this.drop("the shard has been silent");
    if (client.redial()) this.redial();
  }

  /** To wherever the client now belongs. Closes the client if there is no way there. */
  private redial(): void {
    const { url = this.url, address } = this.client.destination ?? {};
    try {
      if (!url) throw new Error("that shard has no WebSocket URL");
      if (secure(this.url) && !secure(url)) throw new Error("it has no TLS, and this connection had");
      this.url = url;
      this.dial();
    } catch (error) {
      const why = error instanceof Error ? error.message : String(error);
      this.client.close(`cannot follow the character to "${url || address}": ${why}`);
    }
  }

  private flush(): void {
    const { client, link } = this;
    for (let frame = link?.open && client.takeFrame(); frame; frame = client.takeFrame()) {
      const bytes = frame;
      this.up.put(this.lag, () => link?.socket.send(bytes));
    }
    if (client.status !== "closed" || this.ended) return;

    this.ended = true;
    this.up.put(this.lag, () => this.hangUp());
  }
}

function secure(url: string): boolean {
  return /^(wss|https):/i.test(url);
}
