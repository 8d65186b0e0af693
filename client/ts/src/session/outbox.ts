// What the client has to say, and which of its requests are still unanswered.
import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";

import { wire } from "../wire/messages.js";
import { joined } from "../wire/reading.js";

/** A shard takes frames of 16 KiB. This leaves room for what the session adds. */
const FULL_FRAME = 15 * 1024;

type Fields = MessageInitShape<typeof wire.ClientFrameSchema>;
export type Command = NonNullable<Extract<MessageInitShape<typeof wire.CommandSchema>, { $typeName?: never }>["kind"]>;

/** Encoded frames that are put end to end make one frame with the fields of all. */
export function encode(fields: Fields): Uint8Array {
  return toBinary(wire.ClientFrameSchema, create(wire.ClientFrameSchema, fields));
}

export class Outbox {
  /** The latest that has been given out. */
  request = 0;

  private fields: Uint8Array[] = [];
  private commands: { bytes: Uint8Array; request: number }[] = [];
  private sent = 0;
  /** For each request that has been sent, the number of its command. */
  private readonly unanswered = new Map<number, number>();

  /** For what is not a command. */
  say(fields: Fields): void {
    this.fields.push(encode(fields));
  }

  add(kind: Command, request = 0): void {
    this.commands.push({ bytes: encode({ commands: [{ kind }] }), request });
  }

  /** As much as fits one frame. */
  take(): Uint8Array[] {
    const parts = this.fields.splice(0);
    let size = joined(parts).length;
    for (let next = this.commands[0]; next; next = this.commands[0]) {
      size += next.bytes.length;
      if (parts.length > 0 && size > FULL_FRAME) break;

      parts.push(next.bytes);
      this.sent++;
      if (next.request > 0) this.unanswered.set(next.request, this.sent);
      this.commands.shift();
    }
    return parts;
  }

  answered(request: number): void {
    this.unanswered.delete(request);
  }

  /** Forgets all that is yet to be sent, and returns its requests. */
  abandon(): number[] {
    const requests = this.waiting();
    this.fields = [];
    this.commands = [];
    return requests;
  }

  /** Counts on from the commands that the shard has `received`, and returns the requests of the rest. */
  resume(received: number): number[] {
    const requests = [...this.unanswered].filter(([, number]) => number > received).map(([request]) => request);
    for (const request of requests) this.answered(request);
    this.sent = received;
    return requests;
  }

  /** For a new session. Numbers go on rising, so that an answer from the last cannot be taken for one from this. */
  restart(lastRequest: number): void {
    this.request = Math.max(this.request, lastRequest);
    this.sent = 0;
  }

  /** The requests that have no answer, sent or not. */
  takeUnanswered(): number[] {
    const requests = [...this.unanswered.keys(), ...this.waiting()];
    this.unanswered.clear();
    return requests;
  }

  private waiting(): number[] {
    return this.commands.map(({ request }) => request).filter((request) => request > 0);
  }
}
