import { id, optional } from "../fields.ts";

export const todoIdField = id("TODO", "The todo's id, from pawl todo list");
export const turnField = optional(id("TURN", "Your turn's id, so that a lease which has passed on is refused"));
