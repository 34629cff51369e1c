// Which uses are shown, in which colours, and by which projection.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { modelName, setOf, useScene } from "./scene";
import { unzoomed, type View } from "./view";

export function Controls() {
  const { view, change, sets, corpus, shown } = useScene();
  const search = useRef<HTMLInputElement>(null);
  useShortcuts(search);

  const [first, second] = view.panes;
  if (!first) return null;
  const own = setOf(sets, first);
  const alike = sets.filter((set) => set.targets === own.targets);
  const twins = (model: string) => alike.filter((set) => set.model === model).length > 1;
  const putBeside = (name: string) => {
    const layers = alike.find((set) => set.name === name)?.layers ?? [];
    const layer = name === own.name ? Math.min(...layers) : Math.max(...layers);
    change({ panes: name ? [first, { set: name, layer, window: null }] : [first] });
  };
  const redraw = (changes: Partial<View>) => change({ ...changes, panes: unzoomed(view.panes) });
  const filter = view.fitted ? redraw : change;
  const example = shown.value?.legend.find((entry) => entry.where)?.where;
  return (
    <nav aria-label="What is shown">
      <Entry
        label="Word"
        value={view.search}
        hint="a target, or any word"
        field={search}
        onGiven={(search) => filter({ search })}
      />
      <Entry
        label="Filter"
        value={view.where}
        hint={example ?? "column = value"}
        onGiven={(where) => filter({ where })}
      />
      <label>
        Colour by
        <select
          value={view.colour ?? ""}
          onChange={(event) => change({ colour: event.currentTarget.value })}
        >
          <option value="">nothing</option>
          {corpus.columns.map((column) => (
            <option key={column} value={column}>
              {column}
            </option>
          ))}
        </select>
      </label>
      <label>
        Projection
        <select
          value={view.method}
          onChange={(event) => redraw({ method: event.currentTarget.value as View["method"] })}
        >
          <option value="pca">PCA</option>
          <option value="tsne">t-SNE</option>
        </select>
      </label>
      <label>
        Fitted to
        <select
          value={view.fitted ? "shown" : "all"}
          onChange={(event) => redraw({ fitted: event.currentTarget.value === "shown" })}
        >
          <option value="all">all uses</option>
          <option value="shown">the uses shown</option>
        </select>
      </label>
      <label>
        Beside it
        <select
          value={second?.set ?? ""}
          onChange={(event) => putBeside(event.currentTarget.value)}
        >
          <option value="">nothing</option>
          {alike.map((set) => (
            <option key={set.name} value={set.name}>
              {set === own
                ? "another layer"
                : modelName(set) + (twins(set.model) ? ` (${set.name})` : "")}
            </option>
          ))}
        </select>
      </label>
    </nav>
  );
}

interface EntryProps {
  label: string;
  value: string;
  hint: string;
  field?: RefObject<HTMLInputElement | null>;
  onGiven: (value: string) => void;
}

/** It takes effect on Enter, on leaving it, or on being emptied. */
function Entry({ label, value, hint, field, onGiven }: EntryProps) {
  const [draft, setDraft] = useState(value);
  useLayoutEffect(() => setDraft(value), [value]);
  return (
    <label class={label.toLowerCase()}>
      {label}
      <input
        ref={field}
        type="search"
        value={draft}
        placeholder={hint}
        spellcheck={false}
        onInput={({ currentTarget }) => {
          setDraft(currentTarget.value);
          if (!currentTarget.value) onGiven("");
        }}
        onChange={({ currentTarget }) => onGiven(currentTarget.value)}
      />
    </label>
  );
}

function useShortcuts(search: RefObject<HTMLInputElement | null>) {
  const { view, change, sets } = useScene();
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent) => {
      const typing = (event.target as Element).matches("textarea, select, input:not([type=range])");
      // Many keyboards make a bracket with AltGr, which counts as Ctrl and Alt.
      if (typing || event.metaKey || (event.ctrlKey && !event.altKey)) return;
      const step = { "[": -1, "]": 1 }[event.key];
      if (step) {
        const panes = view.panes.map((pane) => {
          const { layers } = setOf(sets, pane);
          return { ...pane, layer: layers[layers.indexOf(pane.layer) + step] ?? pane.layer };
        });
        change({ panes });
      } else if (event.key === "/") search.current?.focus();
      else return;
      event.preventDefault();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}
