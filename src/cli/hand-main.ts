import { waitForGitInPlace } from "../providers/git/git.ts";

/** The entry of the bundles for a hand-driven turn, whose commands do one thing at a time. */
export { main } from "./main.ts";

waitForGitInPlace();
