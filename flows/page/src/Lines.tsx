// Uses as lines of a concordance, with their targets beneath each other.
import { useState } from "preact/hooks";
import type { Line } from "./api";
import { useScene } from "./scene";
import { toggled } from "./view";

const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;

export function Marked({ pieces }: { pieces: string[] }) {
  return <>{pieces.map((piece, at) => (at % 2 ? <mark key={at}>{piece}</mark> : piece))}</>;
}

/** The list is one stop for the Tab key, and the arrows move within it. */
export function Lines({ lines, label }: { lines: Line[]; label: string }) {
  const { view, change, shown, codes, selected } = useScene();
  const [stop, setStop] = useState(0);
  const press = (event: KeyboardEvent) => {
    const item = (event.target as Element).closest("li");
    const next = { ArrowDown: item?.nextElementSibling, ArrowUp: item?.previousElementSibling };
    if (event.key in next) next[event.key as keyof typeof next]?.querySelector("button")?.focus();
    else if (event.key === "Escape") change({ selection: [] });
    else return;
    event.preventDefault();
  };
  return (
    <ol class="lines" aria-label={label} onKeyDown={press}>
      {lines.map(({ use, pieces, value, cosine }, at) => (
        <li key={use}>
          <button
            type="button"
            tabIndex={at === Math.min(stop, lines.length - 1) ? 0 : -1}
            aria-current={use === view.use}
            title={pieces.join("")}
            onFocus={() => setStop(at)}
            onClick={({ ctrlKey, metaKey }) =>
              change(ctrlKey || metaKey ? { selection: toggled(selected, use) } : { use })
            }
          >
            <span class="value" title={value}>
              <i style={{ background: shown.value?.legend[codes?.[use] ?? -1]?.colour }} />
              <span>{value}</span>
            </span>
            <span class="context" dir={RIGHT_TO_LEFT.test(pieces.join("")) ? "rtl" : "ltr"}>
              <span class="before">
                <span>{pieces[0]}</span>
              </span>
              <span class="target">
                <Marked pieces={["", ...pieces.slice(1, -1)]} />
              </span>
              <span class="after">{pieces.at(-1)}</span>
            </span>
            {cosine !== undefined && <span class="cosine">{cosine.toFixed(3)}</span>}
          </button>
        </li>
      ))}
    </ol>
  );
}
