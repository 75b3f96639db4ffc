import type { VNode } from "preact";
import type { Parent } from "./basics.tsx";

/** A place is in percent of the plot, so that it fits any width and its text keeps its size. */
export type Tick = [place: number, text: string];

interface FrameProps extends Parent {
  label: string;
  across: Tick[];
  down: Tick[];
  height: number;
  /** What the axes measure. */
  names?: { x: string; y: string };
}

const [GUTTER, DIGIT] = [58, 7];

export function Frame({ label, across, down, height, names, children }: FrameProps): VNode {
  const gutter = Math.max(GUTTER, ...down.map(([, text]) => 16 + DIGIT * text.length));
  return (
    <div class="chart">
      {names?.y && <span class="note cut">{names.y}</span>}
      <div class="plot" style={{ paddingLeft: `${gutter}px` }}>
        <svg role="img" aria-label={label} height={height}>
          {down.map(([place, text]) => (
            <>
              <line x2="100%" y1={`${place}%`} y2={`${place}%`} />
              <text x={-8} y={`${place}%`} dy="0.32em" text-anchor="end">
                {text}
              </text>
            </>
          ))}
          {across.map(([place, text]) => (
            <text x={`${place}%`} y="100%" dy="1.5em" text-anchor="middle">
              {text}
            </text>
          ))}
          {children}
        </svg>
      </div>
      {names?.x && <span class="note cut">{names.x}</span>}
    </div>
  );
}

/** A line through places in a frame. */
export function Curve({ path }: { path: string | null }): VNode {
  return (
    <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
      <path d={path ?? ""} />
    </svg>
  );
}
