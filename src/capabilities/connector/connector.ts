import { defineCapability } from "../capability.ts";

export const connector = defineCapability({ name: "connector", summary: "", step: () => ({}) });
