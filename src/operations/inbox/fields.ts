import { id } from "../fields.ts";

export const gateField = id("GATE", "The gate's id, from pawl inbox or pawl inbox log");
