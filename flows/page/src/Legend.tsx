// What the colours mean. Choosing one keeps only its uses.
import { sentence } from "./Status";
import { useScene } from "./scene";
import { unzoomed } from "./view";

export function Legend() {
  const { view, change, shown } = useScene();
  const entries = view.colour ? (shown.value?.legend.filter((entry) => entry.n) ?? []) : [];
  const panes = view.fitted ? unzoomed(view.panes) : view.panes;
  return (
    <section class="legend" aria-label="Legend">
      {entries.map(({ label, colour, n, where }) => {
        const ending = `) and ${where}`;
        const narrowed = view.where.startsWith("(") && view.where.endsWith(ending);
        const pressed = !!where && (narrowed || view.where === where);
        const without = narrowed ? view.where.slice(1, -ending.length) : "";
        const added = view.where ? `(${view.where}${ending}` : where;
        return (
          <button
            key={colour}
            type="button"
            disabled={!where}
            aria-pressed={pressed}
            title={where && (pressed ? "Show the others again" : `Show only ${label}`)}
            onClick={() => change({ where: pressed ? without : added, panes })}
          >
            <i style={{ background: colour }} />
            <span class="name">{label}</span> <span class="quiet">{n.toLocaleString("en")}</span>
          </button>
        );
      })}
      {shown.value?.notes.map((note) => (
        <p key={note} role="status" class="quiet">
          {sentence(note)}
        </p>
      ))}
    </section>
  );
}
