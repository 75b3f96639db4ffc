import type { Writable } from "node:stream";
import type { AnyMessage, Stream } from "@agentclientprotocol/sdk";

/** No turn has as many, and an agent that reads no answers would fill the memory with them. */
const MOST_REQUESTS = 10_000;

/** Between a process and the SDK. It lets through only requests and awaited responses: the SDK would print any other. */
export class Wire {
  private readonly awaited = new Set<unknown>();
  private incoming: ReadableStreamDefaultController<AnyMessage> | undefined;
  private requests = 0;

  get isFlooded(): boolean {
    return this.requests > MOST_REQUESTS;
  }

  open(stdin: Writable): Stream {
    return {
      readable: new ReadableStream({
        start: (controller: ReadableStreamDefaultController<AnyMessage>): void => {
          this.incoming = controller;
        },
        cancel: (): void => {
          this.incoming = undefined;
        },
      }),
      writable: new WritableStream({
        write: (message: AnyMessage): void => {
          if ("method" in message && "id" in message) this.awaited.add(message.id);
          stdin.write(`${JSON.stringify(message)}\n`);
        },
      }),
    };
  }

  receive(message: AnyMessage): void {
    if (!("id" in message) || message.jsonrpc !== "2.0") return;
    if ("method" in message ? ++this.requests <= MOST_REQUESTS : this.awaited.delete(message.id))
      this.incoming?.enqueue(message);
  }

  /** What is still awaited then fails. */
  close(): void {
    this.incoming?.close();
    this.incoming = undefined;
  }
}
