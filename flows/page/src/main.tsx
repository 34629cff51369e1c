// Finds out what may be opened, and keeps the view and the address the same.
import { render } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
import { type Answers, useAnswer } from "./api";
import { Explorer } from "./Explorer";
import { Chooser, TokenForm } from "./Opening";
import { Status } from "./Status";
import { type Change, fromAddress, toAddress, type View } from "./view";

function App() {
  const [round, setRound] = useState(0);
  const refresh = useCallback(() => setRound((last) => last + 1), []);
  const [asked, setAsked] = useState(() => fromAddress(location.hash));
  useEffect(() => {
    const follow = () => setAsked(fromAddress(location.hash));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  const offered = useAnswer("sets", {}, round);
  if (offered.fault?.status === 401) return <TokenForm onGiven={refresh} />;
  if (!offered.value) {
    return (
      <main class="opening">
        <Status of={offered} retry={refresh} />
      </main>
    );
  }
  const view = completed(asked, offered.value);
  if (!view) return <Chooser sets={offered.value.sets} missed={asked.panes.length > 0} />;
  const { value } = offered;
  const change: Change = (changes) =>
    setAsked((last) => ({ ...(completed(last, value) ?? last), ...changes }));
  return <Opened view={view} change={change} offered={value} />;
}

function Opened(props: { view: View; change: Change; offered: Answers["sets"] }) {
  const address = toAddress(props.view);
  useEffect(() => {
    // Browsers refuse to have the address changed many times in a second.
    const soon = setTimeout(() => history.replaceState(null, "", address), 100);
    return () => clearTimeout(soon);
  }, [address]);
  return <Explorer key={props.view.panes[0]?.set} {...props} />;
}

/** With what the command opened, where the address names nothing. Null if it names what is not here. */
function completed(asked: View, offered: Answers["sets"]): View | null {
  const opened = offered.opened
    .slice(0, 2)
    .map((set) => ({ set, layer: Number.NaN, window: null }));
  const wanted = asked.panes.length ? asked.panes : opened;
  const panes = wanted.flatMap((pane) => {
    const layers = offered.sets.find((set) => set.name === pane.set)?.layers;
    if (!layers) return [];
    return { ...pane, layer: layers.includes(pane.layer) ? pane.layer : Math.max(...layers) };
  });
  if (!panes.length || panes.length < wanted.length) return null;
  // A file that was corrected and opened anew shows its new labels, also at an old address.
  return { ...asked, panes, corpus: offered.corpus || asked.corpus };
}

const root = document.getElementById("app");
if (root) render(<App />, root);
