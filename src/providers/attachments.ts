import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Attachment } from "../kernel/attachment.ts";
import { DAY } from "../kernel/duration.ts";
import { privateFolder } from "./data-folder.ts";
import { entryAt, namesIn, readJson, writeWhole } from "./files.ts";

// A session belongs to one machine, and the hooks of every other session must not pay for opening the store.
const FOLDER = "sessions";
const KEPT_MS = 30 * DAY;

/** Session ids are the host's, and may hold anything. */
function nameOf(session: string): string {
  return `${Buffer.from(session).toString("hex").slice(0, 240)}.json`;
}

export function attachmentOf(home: string, session: string): Attachment | undefined {
  const attachment = readJson<Attachment>(join(home, FOLDER, nameOf(session)));
  return attachment?.session === session ? attachment : undefined;
}

export function saveAttachment(home: string, attachment: Attachment): void {
  writeWhole(join(privateFolder(home, FOLDER), nameOf(attachment.session)), JSON.stringify(attachment));
}

/** No host says reliably that a session has ended, so those long unused are dropped here. */
export function allAttachments(home: string): Attachment[] {
  return namesIn(join(home, FOLDER)).flatMap((name) => {
    const path = join(home, FOLDER, name);
    if (Date.now() - (entryAt(path)?.mtimeMs ?? 0) > KEPT_MS) rmSync(path, { force: true });
    return (name.endsWith(".json") && readJson<Attachment>(path)) || [];
  });
}
