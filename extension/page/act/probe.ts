import { PROBE_ANSWER, PROBE_ASK, type ProbeRequest, type ProbeState } from './probe-protocol.ts';

/** False when no probe is in the page to hear it. */
export function tellProbe(request: ProbeRequest): boolean {
  return !dispatchEvent(new CustomEvent(PROBE_ASK, { detail: JSON.stringify(request), cancelable: true }));
}

export function pollProbe(loading: boolean): ProbeState {
  let answer: Partial<Record<keyof ProbeState, unknown>> = { late: true };
  const hear = (event: Event): void => {
    answer = Object(JSON.parse((event as CustomEvent<string>).detail));
  };
  addEventListener(PROBE_ANSWER, hear);
  tellProbe({ type: 'poll', loading });
  removeEventListener(PROBE_ANSWER, hear);
  // The page may have written the answer, so every part is forced into its type.
  const dialog = Object(answer.dialog);
  const popup = Object(answer.popup);
  return {
    pending: Number(answer.pending) || 0,
    turns: Number(answer.turns) || 0,
    late: answer.late === true,
    dialog: ['alert', 'confirm', 'prompt'].includes(dialog.type)
      ? { type: dialog.type, message: String(dialog.message) }
      : undefined,
    popup: popup.url ? { url: String(popup.url), blocked: popup.blocked === true } : undefined,
  };
}
