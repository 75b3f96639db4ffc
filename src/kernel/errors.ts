/** A fault with a stable code and a next step. Every surface shows these three parts and nothing else. */
export class PawlError extends Error {
  override readonly name = "PawlError";
  readonly code: string;
  readonly hint: string;
  /** 2 for bad usage or a bad value, found before anything changed; 1 for a refusal or a failure. */
  readonly exitCode: 1 | 2;
  /** Fields that stand beside `error` in the JSON answer. */
  readonly fields: Record<string, unknown>;

  constructor(exitCode: 1 | 2, code: string, message: string, hint: string, fields: Record<string, unknown> = {}) {
    super(message);
    this.exitCode = exitCode;
    this.code = code;
    this.hint = hint;
    this.fields = fields;
  }
}

export function refusal(code: string, message: string, hint: string, fields?: Record<string, unknown>): PawlError {
  return new PawlError(1, code, message, hint, fields);
}

export function badInput(code: string, message: string, hint: string): PawlError {
  return new PawlError(2, code, message, hint);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" ? code : undefined;
}
