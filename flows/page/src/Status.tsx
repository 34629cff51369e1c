// Why there is no answer yet, or will be none.
import { useState } from "preact/hooks";
import type { Answer, Fault } from "./api";

export function sentence(message: string): string {
  return `${message.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase())}${/[.?…]$/.test(message) ? "" : "."}`;
}

export function Problem({ fault, retry }: { fault: Fault; retry?: () => void }) {
  return (
    <p role="alert" class="problem">
      {sentence(fault.message)}{" "}
      {retry && fault.status !== 400 && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </p>
  );
}

export function Status({ of, retry }: { of: Answer<unknown>; retry: () => void }) {
  if (of.fault && !of.waiting) return <Problem fault={of.fault} retry={retry} />;
  if (!of.progress) return null;
  const { stage, done, total, unit } = of.progress;
  return (
    <p role="status" class="working">
      <span>{total ? `${stage}: ${done} of ${total} ${unit}` : `${stage}…`}</span>
      {total ? (
        <progress aria-label={stage} max={total} value={done} />
      ) : (
        <progress aria-label={stage} />
      )}
    </p>
  );
}

/** For what a button does: whether it is under way, and why it failed. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; fault?: Fault }>({ busy: false });
  const run = (action: () => Promise<unknown>) => {
    if (state.busy) return;
    setState({ busy: true });
    action().then(
      () => setState({ busy: false }),
      (fault) => setState({ busy: false, fault }),
    );
  };
  return { ...state, run };
}
