// What is open, and the ways to keep a view.
import { useEffect, useState } from "preact/hooks";
import { download } from "./api";
import { Problem, useAction } from "./Status";
import { counted, useScene } from "./scene";
import { toAddress } from "./view";

const KEYS = [
  ["/", "Search"],
  ["[ and ]", "The layer below, and above"],
  ["Arrows, + and −, 0", "On a map: move, zoom, and see it whole"],
  ["Enter", "On a map: select the uses that are in sight"],
  ["Up, down, Enter", "In a list: choose a use, and open it"],
  ["Shift and drag", "Draw a loop around uses, to select them"],
  ["Ctrl or ⌘ and click", "Add a use to the selection, or take it out"],
  ["Escape", "On a map or in a list: select nothing"],
];

export function Header({ title, choosing }: { title: string; choosing: boolean }) {
  const { view, corpus, typed } = useScene();
  const action = useAction();
  const [copied, setCopied] = useState("");
  const name = title || view.panes[0]?.set;
  useEffect(() => {
    document.title = `${name} · polyseme`;
  }, [name]);

  const address = new URL(toAddress(view), location.href).href;
  // The clipboard is there only on loopback, or with HTTPS.
  const copy = () => navigator.clipboard.writeText(address).then(() => setCopied(address));
  const sentence = typed.some((answer) => answer.fault) ? "" : view.sentence;
  const save = (kind: string) =>
    download("figure", { view: { ...view, sentence }, kind }, `map.${kind}`);
  return (
    <header>
      <h1>{choosing ? <a href="./">polyseme</a> : "polyseme"}</h1>
      <p class="title">
        {name} <span class="quiet">{counted(corpus.n, "use")}</span>
      </p>
      {action.fault && <Problem fault={action.fault} />}
      <span role="status" class="quiet">
        {action.busy ? "Drawing…" : copied === address ? "Copied" : ""}
      </span>
      <button type="button" hidden={!isSecureContext} onClick={() => action.run(copy)}>
        Copy address
      </button>
      <fieldset class="joined" aria-label="Save the figure">
        <span class="quiet">Figure</span>
        {["pdf", "svg", "png"].map((kind) => (
          <button key={kind} type="button" onClick={() => action.run(() => save(kind))}>
            {kind.toUpperCase()}
          </button>
        ))}
      </fieldset>
      <details>
        <summary>Keys</summary>
        <div class="keys">
          <dl>
            {KEYS.map(([key, does]) => [<dt key={key}>{key}</dt>, <dd key={does}>{does}</dd>])}
          </dl>
          <a href="licences.txt">Licences of this page's libraries</a>
        </div>
      </details>
    </header>
  );
}
