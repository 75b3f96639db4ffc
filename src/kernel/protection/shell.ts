const TOKEN = /(?:[^\s;&|()<>`"'\\]|\\.|"(?:[^"\\]|\\[\s\S])*"?|'[^']*'?)+|[;&|()`\n]|>+/g;

/** A script's way to say "the folder that I am in". */
const OWN_FOLDER =
  /\$\((?:cd [^()]{0,20}\$\(dirname [^()]{0,80}\)[^()]{0,80}|dirname [^()]{0,80}|git rev-parse --show-toplevel|pwd)\)/g;

/** The simple commands of a script, each as its words, without quotes. It is a reading and runs nothing. */
export function commandsIn(script: string): string[][] {
  const source = script
    .replace(/\\\r?\n/g, " ")
    .replace(/(^|[ \t])#.*/gm, "")
    .replace(OWN_FOLDER, "$$HERE");
  const commands: string[][] = [[]];
  const inner: string[][][] = [];
  let isOutput = false;
  for (const [token] of source.matchAll(TOKEN)) {
    if (/^[;&|()`\n]$/.test(token)) commands.push([]);
    else if (!isOutput && !token.startsWith(">")) {
      commands.at(-1)?.push(token.replace(/"((?:[^"\\]|\\[\s\S])*)"?|'([^']*)'?|\\(.)/g, "$1$2$3"));
      for (const [, one, other] of token.matchAll(/\$\(([^()]*)|`([^`]*)`/g))
        inner.push(commandsIn(one ?? other ?? ""));
    }
    isOutput = token.startsWith(">");
  }
  return [...commands, ...inner.flat()].filter((words) => words.length > 0);
}

/** A long value that is named again and again would outgrow the longest string. */
const MOST_FILLED = 100_000;

/** Fills in the variables that are known, in the spelling of the shell or of Make. */
export function expanded(text: string, variables: ReadonlyMap<string, string>): string {
  let room = MOST_FILLED;
  const fill = (found: string, ...names: (string | undefined)[]): string => {
    const value = variables.get(names[0] ?? names[1] ?? "") ?? names[2] ?? found;
    room -= value.length;
    return room < 0 ? found : value;
  };
  return text.replace(/\$(?:(\w+)|[{(](\w+)(?::?-([^{}()]{0,200}))?[})])/g, fill);
}
