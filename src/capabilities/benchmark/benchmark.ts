import { defineCapability } from "../capability.ts";

export const benchmark = defineCapability({ name: "benchmark", summary: "", step: () => ({}) });
