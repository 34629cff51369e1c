// What the page shows, and the address that holds it. explore/view.py has the same shape.

/** Left, right, bottom and top. */
export type Window = [number, number, number, number];

export interface Pane {
  set: string;
  layer: number;
  window: Window | null;
}

export interface View {
  panes: Pane[];
  corpus: string;
  search: string;
  where: string;
  /** Null until the corpus has suggested one. */
  colour: string | null;
  method: "pca" | "tsne";
  fitted: boolean;
  /** In ascending order. */
  selection: number[];
  use: number | null;
  sentence: string;
}

export type Change = (changes: Partial<View>) => void;

const TEXTS = ["corpus", "search", "where", "sentence"] as const;
const SUFFIXES = ["", "2"];
const MOST_USES = 5_000_000;

export function toAddress(view: View): string {
  const given = new URLSearchParams();
  view.panes.forEach((pane, at) => {
    given.set(`set${SUFFIXES[at]}`, pane.set);
    given.set(`layer${SUFFIXES[at]}`, String(pane.layer));
    if (pane.window) given.set(`window${SUFFIXES[at]}`, pane.window.join("_"));
  });
  for (const name of TEXTS) if (view[name]) given.set(name, view[name]);
  if (view.colour !== null) given.set("colour", view.colour);
  if (view.method !== "pca") given.set("method", view.method);
  if (view.fitted) given.set("fitted", "1");
  if (view.use !== null) given.set("use", String(view.use));
  if (view.selection.length) given.set("selection", toRuns(view.selection));
  return `#${given}`;
}

/** A layer that the address lacks is NaN. */
export function fromAddress(address: string): View {
  const given = new URLSearchParams(address.slice(1));
  const text = (name: string) => given.get(name) ?? "";
  const use = Number.parseInt(text("use"), 10);
  return {
    panes: SUFFIXES.filter((suffix) => text(`set${suffix}`)).map((suffix) => ({
      set: text(`set${suffix}`),
      layer: Number.parseInt(text(`layer${suffix}`), 10),
      window: toWindow(text(`window${suffix}`)),
    })),
    corpus: text("corpus"),
    search: text("search"),
    where: text("where"),
    colour: given.get("colour"),
    method: text("method") === "tsne" ? "tsne" : "pca",
    fitted: given.has("fitted"),
    selection: fromRuns(text("selection")),
    use: Number.isNaN(use) ? null : use,
    sentence: text("sentence"),
  };
}

function toWindow(text: string): Window | null {
  const [left = Number.NaN, right = Number.NaN, bottom = Number.NaN, top = Number.NaN] = text
    .split("_")
    .map(Number);
  const window: Window = [left, right, bottom, top];
  return window.every(Number.isFinite) && left < right && bottom < top ? window : null;
}

/** How many uses are passed over, and how many taken, by turns and in base 36. */
function toRuns(numbers: number[]): string {
  const runs: number[] = [];
  let next = 0;
  for (const number of numbers) {
    if (runs.length && number === next) runs.push((runs.pop() ?? 0) + 1);
    else runs.push(number - next, 1);
    next = number + 1;
  }
  return runs.map((run) => run.toString(36)).join(".");
}

function fromRuns(text: string): number[] {
  const numbers: number[] = [];
  let next = 0;
  for (const [at, written] of text.split(".").entries()) {
    const end = next + Number.parseInt(written, 36);
    if (!(next <= end && end <= MOST_USES)) break;
    while (at % 2 && next < end) numbers.push(next++);
    next = end;
  }
  return numbers;
}

/** The part of a view that decides which uses are shown. Answers about it outlast other changes. */
export function scope(view: View) {
  const { corpus, search, where } = view;
  return { panes: view.panes.map(({ set }) => ({ set })), corpus, search, where };
}

/** The part that decides where the points lie. */
export function projection(view: View) {
  const filters = view.fitted ? {} : { search: "", where: "" };
  return { ...scope(view), ...filters, method: view.method, fitted: view.fitted };
}

export function unzoomed(panes: Pane[]): Pane[] {
  return panes.map((pane) => ({ ...pane, window: null }));
}

export function toggled(selection: number[], use: number): number[] {
  return selection.includes(use)
    ? selection.filter((own) => own !== use)
    : joined(selection, [use]);
}

export function joined(first: number[], second: number[]): number[] {
  return [...new Set(first.concat(second))].sort((a, b) => a - b);
}
