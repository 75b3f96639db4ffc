import { defineCapability } from "../capability.ts";

export const experiment = defineCapability({ name: "experiment", summary: "", step: () => ({}) });
