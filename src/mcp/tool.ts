import type { Translator } from "../kernel/language.ts";
import type { Fields, Operation } from "../operations/operation.ts";
import type { Card } from "../views/gate-json.ts";

export type Input = Record<string, unknown>;

export interface Lease {
  goal: string;
  todo: string;
  turn: string;
  /** What the claim said of the todo. */
  brief: string;
}

/** Runs an operation of the command line's. */
export type Call = <Shape extends Fields, Output extends object>(
  verb: string,
  operation: Operation<Shape, Output>,
  input: Input,
) => Promise<Output>;

/** What one call of a tool has to work with. */
export interface Desk {
  call: Call;
  /** The client is the host of a runner's turn. */
  isInTurn: boolean;
  /** The client's last claim, live or not. Its turn fences out another session that has the same name. */
  memory: { lease?: Lease; claiming?: Promise<string> };
  /** For work that may outlast the client's patience. Calling again with the same name waits for the same work. */
  outlasting(name: string, work: (call: Call) => Promise<string>): Promise<string>;
  /** Puts cards to the person, and says what came of each. */
  show(cards: readonly Card[]): Promise<string>;
  t(): Translator;
}

export interface Tool {
  description: string;
  /** Those of its operations, so that the command line's limits and errors hold. */
  fields: Fields;
  readOnly?: true;
  /** A runner's turn has its todo already, and nobody to show a card to, so it is not offered there. */
  byHand?: true;
  run(desk: Desk, input: Input): Promise<string>;
}
