import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PawlError } from "../kernel/errors.ts";
import { chosenLanguage, ENGLISH, languageNamed, type Translator } from "../kernel/language.ts";
import { builtFile } from "../providers/built.ts";
import { dataFolderOf } from "../providers/data-folder.ts";
import type { Env } from "../providers/environment.ts";
import { peekSetting } from "../store/open-store.ts";
import { type Catalogue, translatorOf } from "../views/translator.ts";

let chinese: Translator | undefined;

/** The Chinese is kept in parts, one for each pack, and read from files so that English pays nothing for it. */
export function catalogueIn(folder: string): Catalogue {
  const parts = readdirSync(folder).map((name): Catalogue => JSON.parse(readFileSync(join(folder, name), "utf8")));
  return {
    exact: Object.assign({}, ...parts.map(({ exact }) => exact)),
    known: Object.assign({}, ...parts.map(({ known }) => known)),
  };
}

export function translatorFor(env: Env, setting?: unknown): Translator {
  if (chosenLanguage(env, setting) === "en") return ENGLISH;
  chinese ??= translatorOf("zh", catalogueIn(builtFile("zh")));
  return chinese;
}

/** For an error that came before the settings were read. A store that cannot be read must not hide that error. */
export async function peekTranslator(env: Env): Promise<Translator> {
  if (languageNamed(env.PAWL_LANG)) return translatorFor(env);
  const setting = await peekSetting(dataFolderOf(env), env.PAWL_DATABASE_URL, "language").catch(() => undefined);
  return translatorFor(env, setting);
}

/** A second pass could take the user's text in a translated message for Pawl's. */
const translated = new WeakSet<PawlError>();

/** Changes the error in place, which keeps its stack. */
export function translatedError<Thrown>(error: Thrown, t: Translator): Thrown {
  if (!(error instanceof PawlError) || translated.has(error)) return error;
  translated.add(error);
  return Object.assign(error, { message: t.known(error.message), hint: t.known(error.hint) });
}
