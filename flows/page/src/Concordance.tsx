// The sentences of the selection or, without one, of all the uses that are shown.
import { useEffect, useRef, useState } from "preact/hooks";
import { HIDDEN, useAnswer } from "./api";
import { Lines } from "./Lines";
import { counted, useScene } from "./scene";
import { scope } from "./view";

const PAGE = 50;

export function Concordance() {
  const { view, change, codes, selected, round } = useScene();
  const [order, setOrder] = useState("corpus");
  const listed = { ...scope(view), selection: selected };
  const of = JSON.stringify([listed, order]);
  const [turned, setTurned] = useState({ of, start: 0 });
  const start = turned.of === of ? turned.start : 0;
  const asked = { view: { ...listed, colour: view.colour ?? "" }, order, start };
  const { value, waiting } = useAnswer("lines", codes ? asked : null, round);
  const scrolled = useRef<HTMLDivElement>(null);
  useEffect(() => {
    scrolled.current?.scrollTo(0, 0);
  }, [of, start]);

  const n = value?.n ?? 0;
  const turn = (by: number) => setTurned({ of, start: start + by });
  const all = () => [...(codes?.keys() ?? [])].filter((use) => codes?.[use] !== HIDDEN);
  return (
    <section class="concordance" aria-label="Concordance" aria-busy={waiting}>
      <div class="above">
        <h2>{`${counted(selected.length || n, "use")} ${selected.length ? "selected" : "shown"}`}</h2>
        <button type="button" onClick={() => change({ selection: selected.length ? [] : all() })}>
          {selected.length ? "Select none" : "Select all"}
        </button>
        <label>
          Sort by{" "}
          <select value={order} onChange={(event) => setOrder(event.currentTarget.value)}>
            <option value="corpus">the corpus's order</option>
            <option value="left">the words before</option>
            <option value="right">the words after</option>
          </select>
        </label>
        <span class="joined" hidden={n <= PAGE}>
          <span class="quiet">
            {start + 1}–{Math.min(n, start + PAGE)}
          </span>
          <button type="button" disabled={!start} onClick={() => turn(-PAGE)}>
            Previous
          </button>
          <button type="button" disabled={start + PAGE >= n} onClick={() => turn(PAGE)}>
            Next
          </button>
        </span>
      </div>
      <div class="scrolled" ref={scrolled}>
        <Lines lines={value?.lines ?? []} label="Uses" />
      </div>
    </section>
  );
}
