import { onTestFinished } from "vitest";
import { serveGitHub } from "../../examples/issue/github.mjs";

export const TOKEN = "token-of-the-test";

/** A loopback GitHub with the issue acme/shop#7. */
export async function hubFor(bare = "") {
  const hub = await serveGitHub(bare, TOKEN);
  onTestFinished(hub.close);
  hub.issues[7] = { title: "The answer is wrong", body: "It should be 42." };
  return hub;
}
