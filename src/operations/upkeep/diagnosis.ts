export interface Diagnosis {
  name: string;
  status: "ok" | "warning" | "fault";
  detail: string;
  /** How to mend it. */
  hint: string | null;
}

export function ok(name: string, detail: string): Diagnosis {
  return { name, status: "ok", detail, hint: null };
}

export function warning(name: string, detail: string, hint: string): Diagnosis {
  return { name, status: "warning", detail, hint };
}

export function fault(name: string, detail: string, hint: string): Diagnosis {
  return { name, status: "fault", detail, hint };
}
