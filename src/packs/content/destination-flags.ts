import { httpCall } from "../../capabilities/calls/owners-call.ts";
import { type Destination, isAllFromReply } from "../../capabilities/content/destination.ts";
import type { Parsed } from "../../operations/operation.ts";
import { callField, callFields, callsOf, isAddress, requireNoField } from "../call-flags.ts";

export const destinationFields = {
  publish: callField("What publishes it: a command with the text on stdin, or a webhook"),
  read_back: callField("What shows the published text. {FIELD} in an address comes from the sender's reply"),
  ...callFields,
};

/** An address that is all the reply's gets no header, since the reply could name any host. */
export function destinationOf({ publish, read_back, ...flags }: Parsed<typeof destinationFields>): Destination {
  requireNoField({ publish }, isAddress(read_back) || isAllFromReply(read_back) ? {} : { read_back });
  const { send, reads } = callsOf(publish, isAllFromReply(read_back) ? [] : [read_back], flags);
  return { send: send as Destination["send"], read: reads[0] ?? httpCall(read_back) };
}
