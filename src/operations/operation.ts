import type * as z from "zod/mini";
import type { Translator } from "../kernel/language.ts";
import type { Context } from "./context.ts";
import type { AnyField } from "./fields.ts";

export type Fields = Record<string, AnyField>;
type SchemaOf<Shape extends Fields> = z.ZodMiniObject<{ [Name in keyof Shape]: ReturnType<Shape[Name]["schema"]> }>;
export type Parsed<Shape extends Fields> = z.output<SchemaOf<Shape>>;
export type Given<Shape extends Fields> = z.input<SchemaOf<Shape>>;

/** One verb, described once for every surface. */
export interface Operation<Shape extends Fields = Fields, Output extends object = object> {
  summary: string;
  who: "anyone" | "owner";
  /** Only a write honours `--key`. */
  writes: boolean;
  /** Leases that ran out are ended before every operation, but for those that say this. */
  leavesLeases?: true;
  /** It must work where the store is missing or damaged. Its context has no `store`, and `--key` does nothing. */
  storeless?: true;
  /** It starts processes, which a signal must be given time to stop. */
  stoppable?: true;
  /** It speaks another program's protocol, or announces its answer, so the command line prints nothing when it ends. */
  ownsOutput?: true;
  /** Its output is a file's content, so the command line neither masks nor wraps it. */
  verbatim?: true;
  /** It is left running, so a server that is away when it starts is waited for. */
  waitsForStore?(input: Parsed<Shape>): boolean;
  fields: Shape;
  /** The fields that the command line takes by position. */
  positional?: readonly (keyof Shape & string)[];
  example?: string;
  run(context: Context, input: Parsed<Shape>): Promise<Output>;
  text(output: Output, t: Translator): string;
  /** A success that means "not now". */
  isNotNow?(output: Output): boolean;
}

export function defineOperation<Shape extends Fields, Output extends object>(
  operation: Operation<Shape, Output>,
): Operation<Shape, Output> {
  return operation;
}

/** An operation that is no command, such as a page of the dashboard. It is checked and run as any is, and has no text. */
export function defineUnlisted<Shape extends Fields, Output extends object>(
  fields: Shape,
  run: (context: Context, input: Parsed<Shape>) => Promise<Output>,
): Operation<Shape, Output> {
  return { summary: "", who: "anyone", writes: false, fields, run, text: () => "" };
}
