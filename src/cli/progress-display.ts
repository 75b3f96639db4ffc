import { formatDuration, SECOND } from "../kernel/duration.ts";
import { addUsage, NO_USAGE, type Usage } from "../kernel/turn.ts";
import { quicklyMasked } from "../providers/masking.ts";
import { cut, line } from "../views/plain.ts";
import type { Progress } from "../views/progress.ts";
import { commandText, progressText } from "../views/progress-text.ts";
import { usageJson } from "../views/turn-json.ts";
import { usageText } from "../views/turn-text.ts";
import { type Output, put, terminalOf } from "./output.ts";
import { printText } from "./print.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
const ERASE_LINE = "\r\u001b[2K";

/** A host that prints without end must not bury the verdicts. All of it is in the turn's log. */
const ACTIVITY_LINES = 200;

/** Shows progress as plain lines. In a terminal, one more line below them says what is happening right now. */
export class ProgressDisplay {
  private readonly output: Output;
  private readonly isLive: boolean;
  private readonly began = Date.now();
  private usage: Usage = NO_USAGE;
  private turn: number | undefined;
  private doing = "";
  private activities = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(output: Output) {
    this.output = output;
    this.isLive = terminalOf(output) !== undefined && process.env.TERM !== "dumb";
  }

  show(progress: Progress): void {
    this.follow(progress);
    if (progress.type === "activity" && this.activities > ACTIVITY_LINES + 1) return;
    const isFlood = progress.type === "activity" && this.activities > ACTIVITY_LINES;
    const text = isFlood ? "  │ … the rest is in the turn's log" : progressText(progress);
    if (text !== undefined) {
      if (this.timer) put(this.output, ERASE_LINE);
      printText(this.output, progress.type === "turn_ended" ? `${text}\n    So far: ${this.soFar()}` : text);
    }
    // A run may wait for days, and must cost nothing meanwhile.
    if (progress.type === "idle" || progress.type === "waiting") this.clear();
    if (!this.isLive || (this.doing === "" && !this.timer)) return;
    this.timer ??= setInterval(() => this.draw(), FRAME_MS).unref();
    this.draw();
  }

  /** Takes the live line away, before a prompt or the final answer. */
  clear(): void {
    if (this.timer) put(this.output, ERASE_LINE);
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private follow(progress: Progress): void {
    if (progress.type === "turn_started")
      [this.turn, this.activities, this.doing] = [progress.number, 0, `${progress.host} is working`];
    else if (progress.type === "activity") [this.activities, this.doing] = [this.activities + 1, progress.text];
    else if (progress.type === "command_started") this.doing = commandText(progress);
    else if (["waiting", "idle", "command_ended"].includes(progress.type)) this.doing = "";
    else if (progress.type === "turn_ended") {
      const { input_tokens, output_tokens, cost_usd } = progress.turn.usage;
      this.usage = addUsage(this.usage, { inputTokens: input_tokens, outputTokens: output_tokens, costUsd: cost_usd });
      [this.turn, this.doing] = [undefined, ""];
    }
  }

  private soFar(): string {
    const elapsed = Date.now() - this.began;
    const time = formatDuration(this.isLive ? Math.round(elapsed / SECOND) * SECOND : elapsed);
    return this.usage === NO_USAGE ? time : `${time}, ${usageText(usageJson(this.usage))}`;
  }

  private draw(): void {
    const frame = SPINNER[Math.floor(Date.now() / FRAME_MS) % SPINNER.length];
    const parts = [
      this.turn !== undefined && `turn ${this.turn}`,
      this.soFar(),
      line(quicklyMasked(this.doing, process.env)),
    ];
    const text = `${frame} ${parts.filter(Boolean).join(" · ")}`;
    // A line that wraps cannot be erased.
    put(this.output, ERASE_LINE + cut(text, (terminalOf(this.output)?.columns || 80) - 1));
  }
}
