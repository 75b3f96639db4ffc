import { LANGUAGES, type Language, languageNamed, type Translator } from "../kernel/language.ts";
import { forDashboard } from "../kernel/leaks/exemptions.ts";
import { readSettings } from "../operations/config/settings.ts";
import type { Context } from "../operations/context.ts";
import { translatorFor } from "../operations/language.ts";
import { defineUnlisted, type Operation } from "../operations/operation.ts";
import { type CallOptions, Session } from "../operations/session.ts";
import { quicklyMasked } from "../providers/masking.ts";

const settingsPage = defineUnlisted({}, readSettings);

/** Reading the settings makes the owner's own patterns known to the mask. */
function underSettings(operation: Operation): Operation {
  return { ...operation, run: (context, input) => readSettings(context).then(() => operation.run(context, input)) };
}

/** The way from a request to an operation. Each reader has a language of their own. */
export class Calls {
  private readonly context: Context;
  private readonly sessions: Record<Language, Session>;
  private readonly underWay = new Set<Promise<unknown>>();

  constructor(context: Context) {
    this.context = context;
    // Where the dashboard happened to be started must not decide which goals it shows, or where work lands.
    const sessionFor = (language: Language): Session =>
      new Session("dashboard", context.home, { ...context.env, PAWL_LANG: language });
    this.sessions = Object.fromEntries(LANGUAGES.map((each) => [each, sessionFor(each)])) as Calls["sessions"];
  }

  translator(header: string | undefined): Translator {
    return translatorFor({ PAWL_LANG: this.languageOf(header) });
  }

  /** The language that the owner has named, if they have. */
  async chosenLanguage(): Promise<Language | null> {
    const { language } = await this.sessions.en.call("config", settingsPage, {});
    return languageNamed(this.context.env.PAWL_LANG) ?? languageNamed(language) ?? null;
  }

  /** An action goes on when its page is closed, and stops only with the dashboard. */
  call(
    acceptLanguage: string | undefined,
    [verb, operation]: readonly [string, object],
    input: Record<string, unknown>,
    options: CallOptions = {},
  ): Promise<object> {
    const session = this.sessions[this.languageOf(acceptLanguage)];
    const { signal } = this.context;
    const answer = session.call(verb, underSettings(operation as Operation), input, { ...options, signal });
    const ended: Promise<unknown> = answer.catch(() => undefined).then(() => this.underWay.delete(ended));
    this.underWay.add(ended);
    return answer;
  }

  /** As all that the command line prints is. */
  masked<Value>(value: Value): Value {
    return quicklyMasked(value, this.context.env, forDashboard);
  }

  async close(): Promise<void> {
    await Promise.all(this.underWay);
    for (const session of Object.values(this.sessions)) await session.close();
  }

  private languageOf(header: string | undefined): Language {
    return languageNamed(header?.split(/[,;]/)[0]) ?? this.context.t.language;
  }
}
