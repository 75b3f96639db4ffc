import { refusal } from "../kernel/errors.ts";
import type { Capability } from "./capability.ts";

export async function loadCapability(name: string): Promise<Capability> {
  if (name === "evolve") return (await import("./evolve/evolve.ts")).evolve;
  throw refusal("unknown_capability", `This Pawl has no capability called ${name}.`, "Upgrade Pawl.");
}
