// Asks for what several parts of the page need, and lays them out.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { type Answers, HIDDEN, unpacked, useAnswer } from "./api";
import { Concordance } from "./Concordance";
import { Controls } from "./Controls";
import { Header } from "./Header";
import { Labelling } from "./Labelling";
import { Legend } from "./Legend";
import { MapPane } from "./MapPane";
import { OpenUse } from "./OpenUse";
import { Status } from "./Status";
import { placed, type Scene, SceneContext } from "./scene";
import { Trying } from "./Trying";
import { type Change, projection, scope, type View } from "./view";

interface Props {
  view: View;
  change: Change;
  offered: Answers["sets"];
}

export function Explorer({ view, change, offered }: Props) {
  const [round, setRound] = useState(0);
  const refresh = () => setRound((last) => last + 1);
  const asked = { view: { panes: scope(view).panes.slice(0, 1), corpus: view.corpus } };
  const answer = useAnswer("corpus", asked, round);
  const [corpus, setCorpus] = useState<Answers["corpus"]>();
  useLayoutEffect(() => {
    if (!answer.value || answer.waiting) return;
    const { name, colour, columns } = answer.value;
    const known = view.colour === "" || columns.includes(view.colour ?? "");
    setCorpus(answer.value);
    change({ corpus: name, colour: known ? view.colour : colour });
  }, [answer.value, view.colour === null]);

  if (corpus) return <Laid {...{ view, change, offered, corpus, round, refresh }} />;
  return (
    <main class="opening">
      <Status of={answer} retry={refresh} />
    </main>
  );
}

function Laid(props: Props & Pick<Scene, "corpus" | "round" | "refresh">) {
  const { view, offered, round } = props;
  const colour = view.colour ?? "";
  const shown = useAnswer("shown", { view: { ...scope(view), colour } }, round);
  const codes = useMemo(() => shown.value && unpacked(shown.value.codes), [shown.value]);
  const selected = useMemo(
    () => view.selection.filter((use) => (codes?.[use] ?? HIDDEN) !== HIDDEN),
    [view.selection, codes],
  );
  const about = (at: number, wanted: boolean, asked: object) => {
    const pane = view.panes[at];
    return pane && wanted ? { view: { ...asked, colour }, pane: placed(pane) } : null;
  };
  const used = { ...scope(view), search: "", where: "", use: view.use };
  const neighbours = [
    useAnswer("neighbours", about(0, view.use !== null, used), round),
    useAnswer("neighbours", about(1, view.use !== null, used), round),
  ];
  const tried = { ...projection(view), sentence: view.sentence };
  const typed = [
    useAnswer("typed", about(0, !!view.sentence, tried), round),
    useAnswer("typed", about(1, !!view.sentence, tried), round),
  ];

  const scene = { ...props, sets: offered.sets, shown, codes, selected, neighbours, typed };
  return (
    <SceneContext.Provider value={scene}>
      <div class="explorer">
        <Header title={offered.title} choosing={!offered.opened.length} />
        <Controls />
        <main class={view.panes.length > 1 ? "two" : "one"}>
          <div class="maps">
            {view.panes.map((pane, at) => (
              <MapPane key={`${at} ${pane.set}`} pane={pane} at={at} />
            ))}
          </div>
          <Legend />
          <Concordance />
        </main>
        <aside>
          <Trying />
          <Labelling />
          <OpenUse />
        </aside>
      </div>
    </SceneContext.Provider>
  );
}
