// What the server answers. explore/routes.py has the same shapes.
import { useLayoutEffect, useState } from "preact/hooks";

export interface SetInfo {
  name: string;
  model: string;
  layers: number[];
  n: number;
  targets: string;
  /** What to say beside its substitutes. */
  caveat: string;
}

export interface Line {
  use: number;
  /** Every second one is a part of the target. */
  pieces: string[];
  value: string;
  cosine?: number;
}

export interface Answers {
  sets: { title: string; opened: string[]; corpus: string; sets: SetInfo[] };
  corpus: {
    name: string;
    n: number;
    columns: string[];
    colour: string;
    edits: { name: string; column: string; value: string; n: number }[];
  };
  shown: {
    codes: string;
    legend: { label: string; colour: string; n: number; where: string }[];
    n: number;
    notes: string[];
  };
  points: { points: string; caption: string };
  lines: { n: number; lines: Line[] };
  use: { pieces: string[]; labels: Record<string, string>; line: number };
  neighbours: Line[];
  typed: {
    tokens: string[];
    landings: { layer: number; x: number; y: number }[];
    neighbours: Line[];
    verdict: {
      label: string;
      layer: number;
      classes: [string, number][];
      number: number | null;
    } | null;
  };
  substitutes: { word: string; probability: number }[];
}

export interface Progress {
  stage: string;
  done: number;
  total: number;
  unit: string;
}

export interface Answer<T> {
  /** The last that came, until the next one does. */
  value?: T;
  fault?: Fault;
  progress?: Progress;
  waiting: boolean;
}

export class Fault extends Error {
  constructor(
    message: string,
    /** 0 if the server could not be reached. */
    readonly status: number,
  ) {
    super(message);
  }
}

export const TOKEN = "polyseme-token";
/** The code of a use that is not shown. */
export const HIDDEN = 255;

/** Asks until the answer is there. The server holds each request for a moment, so no timer is needed. */
export async function ask(
  path: string,
  body: string,
  signal?: AbortSignal,
  onProgress?: (progress: Progress) => void,
): Promise<Response> {
  const token = sessionStorage.getItem(TOKEN);
  const headers = {
    "Content-Type": "application/json",
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  for (;;) {
    const response = await fetch(`api/${path}`, { method: "POST", headers, body, signal }).catch(
      () => {
        throw new Fault("the explorer's server does not answer. Is it still running?", 0);
      },
    );
    if (response.status === 200) return response;
    const said = await response.json().catch(() => ({}));
    if (response.status !== 202) {
      throw new Fault(said.message ?? "the server failed. Its log says why", response.status);
    }
    onProgress?.(said);
  }
}

/** Asks whenever the request or the `round` changes. A null request has no answer. */
export function useAnswer<Path extends keyof Answers>(
  path: Path,
  request: object | null,
  round: number,
): Answer<Answers[Path]> {
  type Own = Omit<Answer<Answers[Path]>, "waiting"> & { to?: string };
  const [answer, setAnswer] = useState<Own>({});
  const body = request && JSON.stringify(request);
  const to = `${round} ${body}`;
  useLayoutEffect(() => {
    if (!body) return setAnswer({});
    const stop = new AbortController();
    const take = (next: (last: Own) => Own) => stop.signal.aborted || setAnswer(next);
    ask(path, body, stop.signal, (progress) => take((last) => ({ value: last.value, progress })))
      .then((response) => response.json())
      .then(
        (value) => take(() => ({ value, to })),
        (fault) => take(() => ({ fault, to })),
      );
    return () => stop.abort();
  }, [to]);
  return body ? { ...answer, waiting: answer.to !== to } : { waiting: false };
}

export function unpacked(base64: string): Uint8Array {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export async function download(path: string, request: object, name: string): Promise<void> {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await ask(path, JSON.stringify(request))).blob());
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
