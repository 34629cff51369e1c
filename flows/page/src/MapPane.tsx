// One model's map at one layer.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { HIDDEN, unpacked, useAnswer } from "./api";
import { stepped, useCamera } from "./camera";
import { Hovered, Marks } from "./Marks";
import { type Listener, openPlot, type Picture, type Plot } from "./plot";
import { Status } from "./Status";
import { modelName, placed, setOf, useScene } from "./scene";
import { joined, type Pane, projection, toggled, type Window } from "./view";

export function MapPane({ pane, at }: { pane: Pane; at: number }) {
  const { view, change, sets, shown, codes, selected, round, refresh } = useScene();
  const set = setOf(sets, pane);
  const adjust = (changes: Partial<Pane>) =>
    change({ panes: view.panes.with(at, { ...pane, ...changes }) });

  const answer = useAnswer("points", { view: projection(view), pane: placed(pane) }, round);
  const packed = answer.value?.points;
  const points = useMemo(() => packed && new Float32Array(unpacked(packed).buffer), [packed]);

  const canvas = useRef<HTMLCanvasElement>(null);
  const [plot, setPlot] = useState<Plot | null>();
  const [drawn, setDrawn] = useState<Picture>();
  const [hovered, setHovered] = useState<number | null>(null);
  const [looping, setLooping] = useState(false);
  const camera = useCamera(plot, canvas.current, pane.window, (window) => adjust({ window }));
  const listening: Listener = {
    onLoop: (uses) => change({ selection: joined(uses, []) }),
    onClick: (use, adding) => change(adding ? { selection: toggled(selected, use) } : { use }),
    onHover: setHovered,
    onMove: camera.onMove,
    onDrawn: setDrawn,
  };
  const listener = useRef(listening);
  listener.current = listening;
  useLayoutEffect(() => {
    const opened = canvas.current && openPlot(canvas.current, () => listener.current);
    setPlot(opened);
    return () => opened?.close();
  }, []);
  useLayoutEffect(() => plot?.loopOnDrag(looping), [plot, looping]);

  const picture = useMemo(() => {
    const colours = shown.value?.legend.map((entry) => entry.colour);
    return points && codes && colours ? { points, codes, colours, selected } : undefined;
  }, [points, codes, selected]);
  useLayoutEffect(() => {
    if (picture) plot?.show(picture);
  }, [plot, picture]);

  const press = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey) return;
    const window = stepped(pane.window ?? camera.inSight, event.key);
    if (window || event.key === "0") adjust({ window });
    else if (event.key === "Escape") change({ selection: [] });
    else if (event.key === "Enter" && picture)
      change({ selection: within(picture, camera.inSight) });
    else return;
    event.preventDefault();
  };
  const name = modelName(set);
  const busy = answer.waiting || shown.waiting || (!!plot && !!picture && drawn !== picture);
  const empty = shown.value?.n === 0 && !shown.waiting;
  return (
    <section class="pane" aria-label={`Map ${at + 1}`} aria-busy={busy}>
      <div class="above">
        <h2 title={set.model}>{name}</h2>
        <label>
          Layer <output>{pane.layer}</output>
          <input
            type="range"
            max={set.layers.length - 1}
            value={set.layers.indexOf(pane.layer)}
            aria-label="Layer"
            aria-valuetext={String(pane.layer)}
            onInput={(event) => adjust({ layer: set.layers[Number(event.currentTarget.value)] })}
          />
        </label>
      </div>
      <div class={picture && plot ? "map" : "map blank"}>
        <canvas
          ref={canvas}
          tabIndex={0}
          aria-label={`The uses at layer ${pane.layer} of ${name}. The concordance lists them`}
          onKeyDown={press}
        />
        {plot && picture && <Marks picture={picture} window={camera.inSight} pane={pane} at={at} />}
        <Hovered use={hovered} />
        <div class="notice">
          {plot === null && (
            <p role="alert" class="problem">
              This browser has no WebGL, so it cannot draw the map. The sentences, the labels and
              the figure still work.
            </p>
          )}
          <Status of={shown.fault ? shown : answer} retry={refresh} />
          {empty && (
            <p role="alert" class="problem">
              No use fits this word and filter.{" "}
              <button type="button" onClick={() => change({ search: "", where: "" })}>
                Show all
              </button>
            </p>
          )}
        </div>
      </div>
      <div class="below row">
        <p class="caption">{answer.value?.caption}</p>
        <div class="joined" hidden={!plot}>
          <button type="button" aria-pressed={looping} onClick={() => setLooping(!looping)}>
            Lasso
          </button>
          <button type="button" disabled={!pane.window} onClick={() => adjust({ window: null })}>
            Whole map
          </button>
        </div>
      </div>
    </section>
  );
}

function within({ points, codes }: Picture, [left, right, bottom, top]: Window): number[] {
  return [...codes.keys()].filter((use) => {
    const [x = Number.NaN, y = Number.NaN] = points.subarray(2 * use, 2 * use + 2);
    return codes[use] !== HIDDEN && left <= x && x <= right && bottom <= y && y <= top;
  });
}
