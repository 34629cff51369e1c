// Keeps a map's zoom and its pane's `window` the same, and moves both by keyboard.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Plot, WHOLE } from "./plot";
import type { Window } from "./view";

const SETTLE_MS = 250;
const STEPS: Record<string, [right: number, up: number, zoom: number]> = {
  ArrowLeft: [-0.15, 0, 1],
  ArrowRight: [0.15, 0, 1],
  ArrowUp: [0, 0.15, 1],
  ArrowDown: [0, -0.15, 1],
  "+": [0, 0, 0.7],
  "=": [0, 0, 0.7],
  "-": [0, 0, 1 / 0.7],
};

/** Null for a key that moves nothing. */
export function stepped([left, right, bottom, top]: Window, key: string): Window | null {
  const step = STEPS[key];
  if (!step) return null;
  const [wide, high] = [right - left, top - bottom];
  const [x, y] = [left + wide * (0.5 + step[0]), bottom + high * (0.5 + step[1])];
  const [across, up] = [(wide * step[2]) / 2, (high * step[2]) / 2];
  return rounded([x - across, x + across, y - up, y + up]);
}

export function useCamera(
  plot: Plot | null | undefined,
  canvas: HTMLCanvasElement | null,
  wanted: Window | null,
  onSettled: (window: Window) => void,
) {
  const [inSight, setInSight] = useState(WHOLE);
  const latest = useRef({ wanted, onSettled, timer: 0 });
  Object.assign(latest.current, { wanted, onSettled });

  useLayoutEffect(() => {
    if (!plot || !canvas) return;
    const look = () => plot.look(wanted ?? WHOLE);
    look();
    const observer = new ResizeObserver(look);
    observer.observe(canvas);
    return () => observer.disconnect();
  }, [plot, String(wanted)]);

  const onMove = (window: Window) => {
    setInSight((last) => (String(last) === String(window) ? last : window));
    const own = latest.current;
    clearTimeout(own.timer);
    own.timer = setTimeout(() => {
      if (plot && !frames(plot.window, own.wanted ?? WHOLE)) own.onSettled(rounded(plot.window));
    }, SETTLE_MS);
  };
  useLayoutEffect(() => () => clearTimeout(latest.current.timer), []);
  return { inSight, onMove };
}

/** Whether `seen` is what looking at `wanted` gives: the same centre, and one side the same. */
function frames(seen: Window, wanted: Window): boolean {
  const [left, right, bottom, top] = seen.map((edge, at) => edge - (wanted[at] ?? 0)) as Window;
  const near = (gap: number) => Math.abs(gap) < (wanted[3] - wanted[2]) / 200;
  return near(left + right) && near(bottom + top) && near(Math.min(right, top));
}

function rounded(window: Window): Window {
  const digits = Math.max(0, Math.min(20, Math.ceil(3.5 - Math.log10(window[3] - window[2]))));
  return window.map((edge) => Number(edge.toFixed(digits))) as Window;
}
