// What the parts of the page share, once a corpus is open.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Answer, Answers, SetInfo } from "./api";
import type { Change, Pane, View } from "./view";

export interface Scene {
  view: View;
  change: Change;
  sets: SetInfo[];
  corpus: Answers["corpus"];
  shown: Answer<Answers["shown"]>;
  /** For each use, its place in the legend. */
  codes: Uint8Array | undefined;
  /** The part of the selection that is shown. */
  selected: number[];
  /** For each pane. */
  neighbours: Answer<Answers["neighbours"]>[];
  typed: Answer<Answers["typed"]>[];
  /** Rises when all must be asked again: after an edit, or to try once more. */
  round: number;
  refresh: () => void;
}

export const SceneContext = createContext<Scene | null>(null);

export function useScene(): Scene {
  const scene = useContext(SceneContext);
  if (!scene) throw new Error("no corpus is open");
  return scene;
}

export function setOf(sets: SetInfo[], pane: Pane): SetInfo {
  const found = sets.find((set) => set.name === pane.set);
  if (!found) throw new Error(`there is no set ${pane.set}`);
  return found;
}

export function modelName(set: SetInfo): string {
  return set.model.replace(/[/\\]+$/, "").replace(/^.*[/\\]/, "");
}

/** Where a request is about one pane, its zoom does not matter. */
export function placed(pane: Pane) {
  return { set: pane.set, layer: pane.layer };
}

export function counted(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}
