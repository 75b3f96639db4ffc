import { messageOf, PawlError } from "../../kernel/errors.ts";
import type { Goal } from "../../kernel/goal.ts";
import { SIZE } from "../../kernel/limits.ts";
import { quicklyMasked } from "../../providers/masking.ts";
import { loadCapability } from "../capability/load.ts";
import { panelsOf } from "../capability/show.ts";
import { readView } from "../capability/view.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";
import { translatedError } from "../language.ts";
import { defineUnlisted } from "../operation.ts";
import { type BoundedPanel, boundedPanels } from "./panel-bounds.ts";

export interface CapabilityPage {
  capability: string | null;
  panels: BoundedPanel[];
  /** Why there are none: its module is disabled, has changed, or failed. */
  fault: { code: string; message: string; hint: string } | null;
}

/** A module that cannot be loaded has a view too, which says why. */
export async function hasPanels(context: Context, { capability }: Goal): Promise<boolean> {
  if (!capability) return false;
  return loadCapability(context, capability.name).then(
    ({ show }) => show !== undefined,
    () => true,
  );
}

export async function readCapability(context: Context, mostRows: number = SIZE.entries): Promise<CapabilityPage> {
  const [{ id }, { t, env }] = [await findGoal(context), context];
  const found = await context.store.read((reader) => readView(reader, id));
  if (!found) return { capability: null, panels: [], fault: null };
  try {
    const all = await panelsOf(await loadCapability(context, found.name), found.view, t);
    const panels = boundedPanels(all, mostRows, (text) => quicklyMasked(text, env));
    return { capability: found.name, panels, fault: null };
  } catch (error) {
    const { code, message, hint } =
      error instanceof PawlError
        ? translatedError(error, t)
        : { code: "unexpected", message: messageOf(error), hint: t.known("pawl doctor may say more.") };
    return { capability: found.name, panels: [], fault: { code, message, hint } };
  }
}

export const capabilityPage = defineUnlisted({}, (context) => readCapability(context));
