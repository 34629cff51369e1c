// One map's canvas. It is told what to show, and hides the library's own numbering of points.
import createScatterplot, { createRenderer } from "regl-scatterplot";
import { HIDDEN } from "./api";
import type { Window } from "./view";

export interface Picture {
  /** x and y of each use, by turns. */
  points: Float32Array;
  codes: Uint8Array;
  colours: string[];
  selected: number[];
}

export interface Listener {
  onLoop(uses: number[]): void;
  onClick(use: number, adding: boolean): void;
  onHover(use: number | null): void;
  onMove(window: Window): void;
  onDrawn(picture: Picture): void;
}

export const WHOLE: Window = [-1, 1, -1, 1];
const MOTION_MS = 450;
const MANY = 50_000;
/** Without a graphics card, a frame of many points takes longer. They then jump, and do not glide. */
const SLOW_FRAME_MS = 100;

let shared: ReturnType<typeof createRenderer> | undefined;

/** Null if this browser cannot draw one. */
export function openPlot(canvas: HTMLCanvasElement, listener: () => Listener): Plot | null {
  try {
    shared ??= createRenderer();
    return shared.isSupported ? new Plot(canvas, listener) : null;
  } catch {
    return null;
  }
}

export class Plot {
  private readonly scatter;
  /** The use behind each of the library's points. */
  private uses: number[] = [];
  private drawn?: Picture;
  private next?: Picture;
  private drawing = false;
  private frameMs = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly listener: () => Listener,
  ) {
    this.scatter = createScatterplot({
      canvas,
      renderer: shared,
      syncEvents: true,
      backgroundColor: "#ffffff",
      lassoColor: "#1c1c1c",
      lassoMinDelay: 0,
      opacityInactiveScale: 0.2,
      pointOutlineWidth: 0,
      pointSizeSelected: 1,
      deselectOnDblClick: false,
      deselectOnEscape: false,
      ...{ actionKeyMap: { lasso: "shift" } },
    });
    const useOf = (point: number) => this.uses[point] ?? -1;
    this.scatter.subscribe("lassoEnd", ({ coordinates }) => {
      if (coordinates.length > 2) listener().onLoop(this.scatter.get("selectedPoints").map(useOf));
    });
    this.scatter.subscribe("pointOver", (point) => listener().onHover(useOf(point)));
    this.scatter.subscribe("pointOut", () => listener().onHover(null));
    this.scatter.subscribe("drawing", () => {
      this.frameMs = performance.now() - Number(document.timeline.currentTime);
      listener().onMove(this.window);
    });
    let pressed = { x: 0, y: 0 };
    canvas.addEventListener("mousedown", ({ x, y }) => {
      pressed = { x, y };
    });
    canvas.addEventListener("click", ({ x, y, ctrlKey, metaKey }) => {
      if (Math.hypot(x - pressed.x, y - pressed.y) >= 3) return;
      // The library takes a click for a selection of one point.
      this.select(this.drawn?.selected ?? []);
      const use = useOf(this.scatter.get("hoveredPoint"));
      if (use >= 0) listener().onClick(use, ctrlKey || metaKey);
    });
  }

  /** All that is in sight. */
  get window(): Window {
    const view = this.scatter.get("cameraView");
    const [scale = 1, x = 0, y = 0] = [view[0], view[12], view[13]];
    const aspect = this.canvas.clientWidth / this.canvas.clientHeight;
    return [(-aspect - x) / scale, (aspect - x) / scale, (-1 - y) / scale, (1 - y) / scale];
  }

  /** Puts at least this in sight. */
  look([left, right, bottom, top]: Window) {
    const aspect = this.canvas.clientWidth / this.canvas.clientHeight;
    const distance = Math.max(top - bottom, (right - left) / aspect) / 2;
    this.scatter.zoomToLocation([(left + right) / 2, (bottom + top) / 2], distance);
  }

  loopOnDrag(on: boolean) {
    this.scatter.set({ mouseMode: on ? "lasso" : "panZoom" });
  }

  /** The library draws one picture at a time. Of those that come meanwhile, only the last is drawn. */
  async show(picture: Picture) {
    this.next = picture;
    if (this.drawing) return;
    this.drawing = true;
    try {
      while (this.next !== this.drawn && !this.scatter.get("isDestroyed"))
        await this.draw(this.next);
    } finally {
      this.drawing = false;
    }
    if (this.drawn) this.listener().onDrawn(this.drawn);
  }

  close() {
    this.scatter.destroy();
  }

  private async draw(picture: Picture) {
    const { points, codes, colours } = picture;
    const last = this.drawn;
    if (last?.points !== points || last.codes !== codes) {
      const before = this.uses;
      this.uses = shuffled(picture);
      const n = this.uses.length;
      const moves = last?.points !== points && before.length === n;
      const slow = n > MANY && this.frameMs > SLOW_FRAME_MS;
      const still = slow || matchMedia("(prefers-reduced-motion: reduce)").matches;
      const transition = moves && !still && before.every((use, at) => use === this.uses[at]);
      if (!transition) this.scatter.deselect({ preventEvent: true });
      this.scatter.set({
        colorBy: "valueA",
        // Given a single colour, the library paints selected points in one of its own.
        pointColor: [...colours, "#000000"],
        pointSize: Math.max(1.5, Math.min(9, 36 / n ** 0.28)),
        opacity: n > MANY ? 0.6 : 0.85,
      });
      await this.scatter.draw(
        this.uses.map((use) => [points[2 * use] ?? 0, points[2 * use + 1] ?? 0, codes[use] ?? 0]),
        {
          transition,
          transitionDuration: MOTION_MS,
          zDataType: "categorical",
        },
      );
    }
    this.drawn = picture;
    if (!this.scatter.get("isDestroyed")) this.select(picture.selected);
  }

  private select(uses: number[]) {
    const wanted = new Set(uses);
    const points = wanted.size ? this.uses.flatMap((use, at) => (wanted.has(use) ? at : [])) : [];
    if (points.length || this.scatter.get("selectedPoints").length) {
      this.scatter.select(points, { preventEvent: true });
    }
  }
}

/** The shown uses, in no order of the corpus, or the last file's colour would cover the others. */
function shuffled({ points, codes }: Picture): number[] {
  const uses: number[] = [];
  let seed = 1;
  for (let use = 0; use < codes.length; use++) {
    if (codes[use] === HIDDEN || Number.isNaN(points[2 * use])) continue;
    seed = (seed * 48271) % 2147483647;
    const at = seed % (uses.length + 1);
    uses.push(uses[at] ?? use);
    uses[at] = use;
  }
  return uses;
}
