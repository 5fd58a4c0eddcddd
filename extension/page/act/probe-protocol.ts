/** The probe lives in the page's own world, so the two sides talk through DOM events that carry JSON. */
export const PROBE_ASK = 'pillion:ask';
export const PROBE_ANSWER = 'pillion:answer';
/** Fired at a file input in place of opening its chooser. */
export const PROBE_CHOOSER = 'pillion:chooser';

export type ProbeRequest =
  | { type: 'begin'; synthetic: boolean; visible: boolean; accept?: { message: string; text?: string } }
  /** The task that is running belongs to the action. */
  | { type: 'claim' }
  /** `loading`: a script that the action asked for is on its way, so whatever starts meanwhile counts. */
  | { type: 'poll'; loading: boolean }
  | { type: 'ping' | 'end' };

/** The page can forge this. It may steer how long we wait, and never what we allow. */
export interface ProbeState {
  pending: number;
  /** Rises whenever the action's work runs. */
  turns: number;
  /** The probe came after the page's own scripts, which may have kept the original `fetch`. */
  late: boolean;
  dialog?: { type: string; message: string };
  /** The last `window.open`, and whether the browser refused it. */
  popup?: { url: string; blocked: boolean };
}
