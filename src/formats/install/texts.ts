/** What agents read. It says how to use Pawl; the rules are enforced by the tools, and not by these words. */

export interface Skill {
  name: string;
  description: string;
  body: string;
}

/** `pawl` is the command as a person types it here. */
export function skills(pawl: string): Skill[] {
  return [
    {
      name: "goal",
      description: "Start a Pawl goal. Use when the person wants work tracked by Pawl until checks prove it done.",
      body: `Turn the person's request into a goal, with the tools of the \`pawl\` MCP server.

1. Look at the project for the command that would prove the work done, at best one that fails now, and for the files that may change. Ask only for what you cannot find.
2. Call \`add\` with \`objective\`, \`check\` and \`scope\`. It asks the person to confirm the goal. If it gives a command for their own terminal instead, show that as it is, and wait.
3. Once it is confirmed, call \`add\` with a \`title\` for each slice of work, and a \`check\` where one slice has its own.
4. Offer to work on it here, or to leave it to \`${pawl} run\` in their own terminal.`,
    },
    {
      name: "work",
      description:
        "Work through a Pawl goal's todos in this session. Use when asked to work on, or go on with, a Pawl goal.",
      body: `Work with the tools of the \`pawl\` MCP server.

1. Call \`claim\` with \`loop: true\`, which keeps this session going while there is work. For one todo only, leave \`loop\` out. If it refuses, tell the person why, and stop.
2. Do that todo. Its answer has the check, the handoff and the notes that apply.
3. Call \`complete\`, with \`evidence\` and a \`handoff\`. Pawl runs the checks itself. If it is still verifying, call it again. If it refuses, mend what it names and call it again.
4. Go on as its answer says.

On the way: \`update\` records progress, or with \`release\` gives the todo back. \`ask\` puts a decision to the person, and \`inbox\` shows it to them. \`notes\` keeps a lesson or finds one. \`add\` records work that you came upon.

The person can end the loop at any time with \`${pawl} detach\`.`,
    },
    {
      name: "evolve",
      description:
        "Set up Pawl's loop of review, fix and verify. Use when asked to evolve code, or to review and fix it until clean.",
      body: `Only the person can start the loop, so work out its command for them.

1. Find the files to review and the command that tests them.
2. Give the person one line to run in their own terminal, such as:

   \`${pawl} evolve --path 'src/**' --check 'npm test'\`

   \`--since main\` reviews only what changed since then. \`--until resolved\` stops when no finding is open, and \`--until ask\` asks after each round. \`--max-rounds N\` is the limit. It starts from HEAD, unless given \`--with-uncommitted\`.
3. To follow it, call \`status\` and \`inbox\` of the \`pawl\` MCP server, and run \`${pawl} findings list\`. If a sandbox stops that command, ask the person to run it.
4. The fixes are on a branch. The person reads them with \`${pawl} goal diff\` and takes them with \`${pawl} goal land\`.`,
    },
    {
      name: "status",
      description:
        "Show where Pawl's goals stand. Use when asked about the progress of a Pawl goal, or what comes next.",
      body: `Call \`status\` of the \`pawl\` MCP server, with \`goal\` if the person named one. Say in a few lines what is proven, what is under way and who must act next. If something waits for the person, offer to call \`inbox\`.`,
    },
    {
      name: "inbox",
      description:
        "Put Pawl's waiting decisions to the person. Use when asked what Pawl needs, or to confirm a goal or raise a limit.",
      body: `Call \`inbox\` of the \`pawl\` MCP server. It shows each card to the person in a dialog, and their answer goes straight to Pawl. Where it gives a command instead, show that as it is, for their own terminal. Pawl takes no answer from you.

For a change that only they may make, such as a higher limit, call \`inbox\` with \`request\`.`,
    },
  ];
}

/** For a file that every session reads. */
export function standingText(pawl: string): string {
  return `## Pawl

Pawl keeps goals and todos, and verifies work itself. When asked to work on a Pawl goal, use the tools of the \`pawl\` MCP server: \`status\`, then \`claim\` a todo, do it, and \`complete\` it. \`ask\` and \`inbox\` put decisions to the person, who alone can answer them. Prefer the tools to \`${pawl}\` in a shell, where a sandbox may keep it from its data.

If your prompt is a brief from Pawl, its todo is claimed already: follow the brief instead.`;
}
