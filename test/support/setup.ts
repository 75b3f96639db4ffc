import { afterAll } from "vitest";
import { maskAlso } from "../../src/providers/masking.ts";
import { Patterns } from "../../src/providers/patterns.ts";
import { finishFile } from "./after-file.ts";

// A worker keeps its modules from file to file, and with them the last store's patterns.
maskAlso(new Patterns(undefined));
afterAll(finishFile);
