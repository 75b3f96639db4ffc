import { expanded } from "./shell.ts";

interface Rule {
  needs: string[];
  recipe: string[];
}

/** Keeps a variable that is defined by itself from growing without end. */
const LONGEST_VALUE = 10_000;

const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** What `make` would run, as far as the text shows. */
export class Makefile {
  private readonly rules = new Map<string, Rule>();
  private readonly variables = new Map([["MAKE", "make"]]);

  /** `include` is handed each file that the text names, where it names it. */
  add(text: string, include: (path: string) => void): void {
    let open: Rule[] = [];
    for (const line of text.replace(/\\\r?\n/g, " ").split(/\r?\n/)) {
      if (line.startsWith("\t")) {
        for (const rule of open) rule.recipe.push(line);
        continue;
      }
      const statement = line.replace(/#.*/, "");
      const [, name, sign, value = ""] = /^(?:export |override )?([\w.]+)\s*([:?+!]*)=(.*)/.exec(statement) ?? [];
      const [, included] = /^ *[-s]?include\s(.*)/.exec(statement) ?? [];
      const [, targets, needs = "", recipe = ""] = /^([^:=]+)::?([^;]*);?(.*)/.exec(statement) ?? [];
      if (name) {
        const whole = `${sign === "+" ? (this.variables.get(name) ?? "") : ""} ${this.fill(value)}`;
        this.variables.set(name, whole.trim().slice(0, LONGEST_VALUE));
      } else if (included) wordsOf(this.fill(included)).forEach(include);
      else if (targets) {
        open = [...new Set(wordsOf(this.fill(targets)))].map((target) => this.ruleFor(target));
        const needed = wordsOf(this.fill(needs));
        for (const rule of open) {
          for (const need of needed) rule.needs.push(need);
          if (recipe) rule.recipe.push(recipe);
        }
      }
    }
  }

  /** The recipes on the way to some goals, and the targets there that a file of the same name would make it skip. */
  plan(goals: readonly string[]): { recipes: string[]; skippable: string[] } {
    const names = [...this.rules.keys()];
    const first = this.variables.get(".DEFAULT_GOAL") ?? names.find((name) => !/^\.|%/.test(name)) ?? "";
    const reached = new Set([...(goals.length > 0 ? goals : [first]), ...names.filter((name) => name.includes("%"))]);
    const phony = new Set(this.rules.get(".PHONY")?.needs);
    const [recipes, skippable]: [string[], string[]] = [[], []];
    for (const target of reached) {
      const { needs = [], recipe = [] } = this.rules.get(target) ?? {};
      for (const need of needs) reached.add(need);
      if (recipe.length > 0 && !phony.has(target) && /^[\w-]+$/.test(target)) skippable.push(target);
      for (const line of recipe) {
        const command = this.fill(line.replace(/^[\s@+-]+/, "")).replaceAll("$<", needs[0] ?? "");
        recipes.push(command.replaceAll("$$", "$"));
      }
    }
    return { recipes, skippable };
  }

  private fill(text: string): string {
    return expanded(text, this.variables).replace(/\$\(wildcard ([^()]*)\)/g, "$1");
  }

  private ruleFor(target: string): Rule {
    const rule = this.rules.get(target) ?? { needs: [], recipe: [] };
    this.rules.set(target, rule);
    return rule;
  }
}
