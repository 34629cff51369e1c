// One use: its text, its labels, and its nearest neighbours for each model.
import { useEffect, useRef } from "preact/hooks";
import { useAnswer } from "./api";
import { Lines, Marked } from "./Lines";
import { Status } from "./Status";
import { modelName, setOf, useScene } from "./scene";
import { joined, scope, toggled } from "./view";

export function OpenUse() {
  const { view, change, sets, selected, neighbours, round, refresh } = useScene();
  const { use } = view;
  const answer = useAnswer("use", use === null ? null : { view: { ...scope(view), use } }, round);
  const section = useRef<HTMLElement>(null);
  const arrived = !!answer.value && !answer.waiting;
  useEffect(() => {
    if (arrived) section.current?.querySelector(".passage")?.scrollIntoView({ block: "nearest" });
  }, [use, arrived]);

  if (use === null) {
    return (
      <section aria-label="One use">
        <h2>One use</h2>
        <p class="quiet">Click a point or a line, to read it and see its nearest neighbours.</p>
      </section>
    );
  }
  const { pieces = [], labels = {}, line } = answer.value ?? {};
  const near = neighbours[0]?.value?.map((own) => own.use) ?? [];
  return (
    <section aria-label="One use" ref={section}>
      <div class="above">
        <h2>One use {!!line && <span class="quiet">line {line}</span>}</h2>
        <button type="button" onClick={() => change({ use: null })}>
          Close
        </button>
      </div>
      <Status of={answer} retry={refresh} />
      <p class="passage" dir="auto">
        <Marked pieces={pieces} />
      </p>
      <dl>
        {Object.entries(labels)
          .filter(([, value]) => value)
          .map(([name, value]) => [<dt key="name">{name}</dt>, <dd key="value">{value}</dd>])}
      </dl>
      <p class="row">
        <button type="button" onClick={() => change({ selection: toggled(selected, use) })}>
          {selected.includes(use) ? "Take out of the selection" : "Add to the selection"}
        </button>
        <button type="button" onClick={() => change({ selection: joined([use], near) })}>
          Select with neighbours
        </button>
      </p>
      {view.panes.map((pane, at) => {
        const found = neighbours[at];
        const label = `Nearest in ${modelName(setOf(sets, pane))}, layer ${pane.layer}`;
        return (
          <div key={at} aria-busy={found?.waiting}>
            <h3>
              {label} <span class="quiet">by cosine</span>
            </h3>
            {found && <Status of={found} retry={refresh} />}
            <Lines lines={found?.value ?? []} label={label} />
          </div>
        );
      })}
    </section>
  );
}
