// What is drawn over a map: the open use with its neighbours, and the typed sentence's path.
import { useEffect, useState } from "preact/hooks";
import { type Answers, HIDDEN, type Line, useAnswer } from "./api";
import { Marked } from "./Lines";
import type { Picture } from "./plot";
import { useScene } from "./scene";
import { type Pane, scope, type Window } from "./view";

const STAR = "M0-11 3-4 10.5-3.4 4.8 1.5 6.5 8.9 0 5-6.5 8.9-4.8 1.5-10.5-3.4-3-4Z";
const HOVER_MS = 120;

interface Spot {
  x: string;
  y: string;
}

export function Marks(props: { picture: Picture; window: Window; pane: Pane; at: number }) {
  const { view, neighbours, typed } = useScene();
  const { points, codes } = props.picture;
  const [left, right, bottom, top] = props.window;
  const spot = (x: number, y: number): Spot => ({
    x: `${(100 * (x - left)) / (right - left)}%`,
    y: `${(100 * (top - y)) / (top - bottom)}%`,
  });
  const spotOf = (use: number) => {
    const [x = Number.NaN, y = 0] = points.subarray(2 * use, 2 * use + 2);
    return Number.isNaN(x) || codes[use] === HIDDEN ? [] : [spot(x, y)];
  };
  const spokes = (from: Spot, lines: Line[] = []) =>
    lines
      .flatMap((line) => spotOf(line.use))
      .map((to) => [
        <line key="line" class="spoke" x1={from.x} y1={from.y} x2={to.x} y2={to.y} />,
        <circle key="ring" class="neighbour" cx={to.x} cy={to.y} r={5} />,
      ]);

  const tried = typed[props.at]?.value;
  const path = tried?.landings.map(({ layer, x, y }) => ({ layer, ...spot(x, y) })) ?? [];
  const here = path.find(({ layer }) => layer === props.pane.layer);
  const named = legible(tried?.landings ?? [], props.pane.layer, (top - bottom) / 20);
  const [open] = view.use === null ? [] : spotOf(view.use);
  return (
    <svg class="marks" aria-hidden="true">
      {open && spokes(open, neighbours[props.at]?.value)}
      {open && <circle class="open" cx={open.x} cy={open.y} r={8} />}
      {path.map(({ layer, x, y }, step) => (
        <g key={layer} class="path">
          <line x1={x} y1={y} x2={path[step + 1]?.x ?? x} y2={path[step + 1]?.y ?? y} />
          <circle cx={x} cy={y} r={2} />
          {named.has(layer) && (
            <text x={x} y={y} dx={4} dy={-4}>
              {layer}
            </text>
          )}
        </g>
      ))}
      {here && spokes(here, tried?.neighbours)}
      {here && (
        <svg class="star" x={here.x} y={here.y} aria-hidden="true">
          <path d={STAR} />
        </svg>
      )}
    </svg>
  );
}

/** The layers whose numbers would cover neither each other nor the star. */
function legible(landings: Answers["typed"]["landings"], current: number, room: number) {
  const taken = landings.filter(({ layer }) => layer === current);
  for (const own of landings) {
    if (taken.every(({ x, y }) => Math.hypot(x - own.x, y - own.y) > room)) taken.push(own);
  }
  return new Set(taken.slice(1).map(({ layer }) => layer));
}

/** The sentence under the pointer, once that has come to rest. */
export function Hovered({ use }: { use: number | null }) {
  const { view, round } = useScene();
  const [rested, setRested] = useState(use);
  useEffect(() => {
    const soon = setTimeout(() => setRested(use), HOVER_MS);
    return () => clearTimeout(soon);
  }, [use]);
  const asked = rested === null ? null : { view: { ...scope(view), use: rested } };
  const { value, waiting } = useAnswer("use", asked, round);
  if (!value || waiting || use !== rested) return null;
  const { pieces } = value;
  const before = pieces[0]?.replace(/^.+(.{100})$/su, "…$1") ?? "";
  const after = pieces.at(-1)?.replace(/^(.{100}).+$/su, "$1…") ?? "";
  return (
    <p class="hovered" dir="auto">
      <Marked pieces={[before, ...pieces.slice(1, -1), after]} />
    </p>
  );
}
