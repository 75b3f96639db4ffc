import fs from "node:fs";
import { join } from "node:path";
import { POSTGRES } from "../store/engines.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";

/** A machine of its own: another home, data folder and clone, with the same store and remote. */
export function cloneOn(first: Sandbox, remote: string, name = "elsewhere") {
  const box = new Sandbox({}, { git: false, name, env: { PAWL_DATABASE_URL: first.env.PAWL_DATABASE_URL } });
  box.git("clone", "-q", remote, ".");
  return box;
}

export function addOrigin(box: Sandbox) {
  const remote = join(box.root, "remote.git");
  box.git("init", "-q", "--bare", "-b", "main", remote);
  box.git("remote", "add", "origin", remote);
  box.git("push", "-q", "origin", "main");
  return remote;
}

/** Two machines and the bare remote between them. Only `a` has connected. */
export async function fleet() {
  const a = await POSTGRES.sandbox();
  const remote = addOrigin(a);
  await a.ok("connect", "--remote", "origin");
  const onRemote = (...args) => a.git("--git-dir", remote, ...args);
  return { a, b: cloneOn(a, remote), remote, onRemote };
}

/** An agent that does `work` only once the test lets it. */
export function heldAgent(box: Sandbox, work: string) {
  const agent = box.agent(
    `touch "$ROOT/began"; until test -e "$ROOT/go" || ! test -d "$ROOT"; do sleep 0.05; done; ${work}`,
  );
  return {
    ...agent,
    began: () => eventually("the agent to begin", () => fs.existsSync(join(box.root, "began"))),
    go: () => box.write("../go", ""),
  };
}

/** Stands for a minute of silence, since the server's clock cannot be put forward. */
export function letAMinutePass(box: Sandbox) {
  const earlier = (key) =>
    `jsonb_set(data::jsonb, '{${key}}', to_jsonb((data::jsonb->>'${key}')::bigint - 61000))::text`;
  return POSTGRES.sql(
    box,
    `update goals set lease_until = lease_until - 61000, data = ${earlier("leaseUntil")} where lease_until is not null;
     update turns set data = ${earlier("expiresAt")};
     update workers set seen_at = seen_at - 61000`,
  );
}
