import * as z from "zod/mini";

type Maybe<Schema extends z.ZodMiniType> = z.ZodMiniOptional<z.ZodMiniCatch<z.ZodMiniOptional<Schema>>>;

/** A field of another type counts as absent, so that a host's next release cannot break the rest of an event. */
export function maybe<Schema extends z.ZodMiniType>(schema: Schema): Maybe<Schema> {
  return z.optional(z.catch(z.optional(schema), undefined));
}

export const text = maybe(z.string());

/** A count, or a time in seconds. In milliseconds it is still one that a date can hold. */
export const amount = maybe(z.number().check(z.gte(0), z.lte(1e12)));
