import type { Capability } from "./capability.ts";

interface BuiltIn {
  /** The command that starts it. */
  command: string;
  load(): Promise<Capability>;
}

export const BUILT_IN: Record<string, BuiltIn> = {
  evolve: { command: "pawl evolve", load: async () => (await import("./evolve/evolve.ts")).evolve },
  issue: { command: "pawl issue fix", load: async () => (await import("./issue/issue.ts")).issue },
  experiment: {
    command: "pawl experiment start",
    load: async () => (await import("./experiment/experiment.ts")).experiment,
  },
  benchmark: {
    command: "pawl benchmark require",
    load: async () => (await import("./benchmark/benchmark.ts")).benchmark,
  },
  explore: { command: "pawl explore start", load: async () => (await import("./explore/explore.ts")).explore },
  content: { command: "pawl content start", load: async () => (await import("./content/content.ts")).content },
  connector: {
    command: "pawl connector start",
    load: async () => (await import("./connector/connector.ts")).connector,
  },
};
