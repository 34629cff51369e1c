// A sentence of the user's own, and what each model makes of its marked word.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Answers, ask, useAnswer } from "./api";
import { Lines } from "./Lines";
import { Status, sentence } from "./Status";
import { modelName, placed, setOf, useScene } from "./scene";
import { type Pane, projection, scope } from "./view";

const MARKS = /\[\[|\]\]/g;
const MOST_WORDS = 80;

export function Trying() {
  const { view, change } = useScene();
  const [draft, setDraft] = useState(view.sentence);
  useLayoutEffect(() => setDraft(view.sentence), [view.sentence]);
  const give = (event: Event) => {
    event.preventDefault();
    change({ sentence: draft.trim() });
  };
  // The models load while the first sentence is being typed.
  const warmed = useRef(false);
  const warm = () => {
    for (const pane of warmed.current ? [] : view.panes) {
      const body = JSON.stringify({ view: { ...projection(view), sentence: "A [[word]]" }, pane });
      ask("typed", body).catch(() => {});
    }
    warmed.current = true;
  };
  return (
    <section aria-label="Try a sentence">
      <h2>Try a sentence</h2>
      <form class="row" onSubmit={give}>
        <input
          type="search"
          aria-label="Your sentence"
          dir="auto"
          placeholder="She sat on the [[bank]] of the river."
          value={draft}
          onInput={({ currentTarget }) => {
            setDraft(currentTarget.value);
            if (currentTarget.value) warm();
            else change({ sentence: "" });
          }}
        />
        <button type="submit">Place it</button>
      </form>
      {view.sentence && view.panes.map((pane, at) => <Tried key={at} pane={pane} at={at} />)}
    </section>
  );
}

/** The sentence's words, each of which can be made the target. */
function Words() {
  const { view, change } = useScene();
  const text = view.sentence.replace(MARKS, "");
  const words = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)];
  const marked = (start: number, word: string) =>
    `${text.slice(0, start)}[[${word}]]${text.slice(start + word.length)}`;
  return (
    <fieldset class="words" dir="auto" aria-label="Mark a word">
      {words
        .filter((word) => word.isWordLike)
        .slice(0, MOST_WORDS)
        .map(({ index, segment }) => (
          <button
            key={index}
            type="button"
            aria-pressed={marked(index, segment) === view.sentence}
            onClick={() => change({ sentence: marked(index, segment) })}
          >
            {segment}
          </button>
        ))}
    </fieldset>
  );
}

function Tried({ pane, at }: { pane: Pane; at: number }) {
  const { view, sets, typed, round, refresh } = useScene();
  const [answer, set] = [typed[at] ?? { waiting: true }, setOf(sets, pane)];
  // A model's substitutes are the same at every layer, and under every filter.
  const repeats = view.panes.findIndex((other) => other.set === pane.set) < at;
  const about = { ...scope(view), search: "", where: "", sentence: view.sentence };
  const asked = repeats ? null : { view: about, pane: { ...placed(pane), layer: 0 } };
  const substitutes = useAnswer("substitutes", asked, round);
  const { value, fault } = answer;
  const name = modelName(set);
  return (
    <div class="tried" aria-busy={answer.waiting || substitutes.waiting}>
      {!(at && fault?.message === typed[0]?.fault?.message && fault) && (
        <Status of={answer} retry={refresh} />
      )}
      {!at && <Words />}
      {value && (
        <>
          <h3>
            {name} <span class="quiet">reads {value.tokens.join(" ")}</span>
          </h3>
          {value.verdict && !repeats && <Verdict {...value.verdict} />}
          {substitutes.fault?.status === 400 ? (
            <p class="quiet">{sentence(substitutes.fault.message)}</p>
          ) : (
            <Status of={substitutes} retry={refresh} />
          )}
          {substitutes.value && (
            <p class="substitutes">
              <b>Substitutes</b>{" "}
              {substitutes.value.map(({ word, probability }) => (
                <span key={word}>
                  <bdi>{word}</bdi>&nbsp;<span class="quiet">{percent(probability)}</span>{" "}
                </span>
              ))}
              <small class="quiet">{set.caveat}</small>
            </p>
          )}
          <p>
            <b>Nearest at layer {pane.layer}</b>
          </p>
          <Lines lines={value.neighbours} label={`Nearest to your sentence in ${name}`} />
        </>
      )}
    </div>
  );
}

function Verdict({ label, layer, classes, number }: NonNullable<Answers["typed"]["verdict"]>) {
  const said = classes.map(([name, probability]) => `${name} ${percent(probability)}`);
  return (
    <p class="verdict">
      <b>
        Probe for {label}, layer {layer}
      </b>{" "}
      {number === null ? said.join(", ") : number.toPrecision(3)}
    </p>
  );
}

function percent(share: number): string {
  return `${(100 * share).toFixed(share < 0.0095 ? 1 : 0)}%`;
}
