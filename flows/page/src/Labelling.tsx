// Gives a label to the selection, takes it back, and exports the corpus.
import { useLayoutEffect, useState } from "preact/hooks";
import { ask, download } from "./api";
import { Problem, useAction } from "./Status";
import { counted, useScene } from "./scene";
import { scope } from "./view";

export function Labelling() {
  const { view, change, corpus, shown, selected, refresh } = useScene();
  const action = useAction();
  const [column, setColumn] = useState("");
  const [value, setValue] = useState("");
  useLayoutEffect(() => setColumn(view.colour || "label"), [view.colour]);

  const chosen = selected.length || view.use === null ? selected : [view.use];
  const send = (path: string, request: object) => ask(path, JSON.stringify(request));
  const label = (event: Event) => {
    event.preventDefault();
    // An open use is labelled even if a filter hides its point.
    const asked = { ...scope(view), search: "", where: "", selection: chosen };
    action.run(async () => {
      const colour = await (await send("label", { view: asked, column, value })).json();
      change({ colour });
      refresh();
    });
  };
  const last = corpus.edits.at(-1);
  const undo = () => send("undo", { view: scope(view), name: last?.name }).then(refresh);
  const save = () => download("export", { view: scope(view) }, "labelled.csv");
  const values = column === view.colour ? (shown.value?.legend ?? []) : [];
  return (
    <section aria-label="Label">
      <h2>Label</h2>
      <form class="row labelling" onSubmit={label}>
        <label>
          Column
          <input
            list="columns"
            value={column}
            onInput={(event) => setColumn(event.currentTarget.value)}
          />
        </label>
        <label>
          Value
          <input
            list="values"
            dir="auto"
            value={value}
            onInput={(event) => setValue(event.currentTarget.value)}
          />
        </label>
        <button type="submit" disabled={!chosen.length}>
          {`${value.trim() || !chosen.length ? "Label" : "Unlabel"} ${counted(chosen.length, "use")}`}
        </button>
      </form>
      <datalist id="columns">
        {corpus.columns.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <datalist id="values">
        {values.slice(0, -1).map((entry) => (
          <option key={entry.label} value={entry.label} />
        ))}
      </datalist>
      {action.fault && <Problem fault={action.fault} />}
      <div class="row">
        <p role="status" class="quiet edits">
          {last
            ? `${counted(corpus.edits.length, "edit")} kept. Last: ${last.column} = ${last.value || "nothing"}, ${counted(last.n, "use")}`
            : "Your own file is never changed."}
        </p>
        <button type="button" disabled={!last} onClick={() => action.run(undo)}>
          Undo
        </button>
        <button type="button" onClick={() => action.run(save)}>
          Export corpus
        </button>
      </div>
    </section>
  );
}
