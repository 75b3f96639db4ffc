import { useEffect, useState } from "preact/hooks";
import { useSearchParams } from "wouter-preact";

/** The time, afresh at each interval. */
export function useNow(everyMs: number): number {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), everyMs);
    return (): void => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Pawl`;
  }, [title]);
}

/** A list's page is in the address, so that it survives a reload. */
export function usePage(name = "page"): [number, (page: number) => void] {
  const [search, setSearch] = useSearchParams();
  const page = /^[1-9]\d{0,5}$/.exec(search.get(name) ?? "")?.[0] ?? 1;
  return [Number(page), (next: number): void => setSearch({ ...Object.fromEntries(search), [name]: String(next) })];
}
