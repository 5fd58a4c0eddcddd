import { z } from 'zod';
import { decision, type Approval } from '../consent/approval.ts';
import { libraryPanelOperations } from '../library/panel.ts';
import { operation } from '../operation.ts';

/** The worker keeps this in `chrome.storage.session` under `PANEL_STATE_KEY`; extension pages watch it there. */
export interface PanelState {
  /** `trust` is an unstamped build that has found a pairing link and waits for the person. */
  link: 'unpaired' | 'trust' | 'connecting' | 'connected' | 'offline' | 'refused';
  /** The cause and the next step, when the link is down. */
  problem?: string;
  deviceName?: string;
  address?: string;
  fingerprint?: string;
  stopped: boolean;
  paused: boolean;
  mayApprove: boolean;
  /** Where to get a newer extension, when this one is outdated. */
  updateUrl?: string;
  /** Every card when this device may approve; otherwise only questions about its own tabs. */
  approvals: Approval[];
}
export const PANEL_STATE_KEY = 'panel';

const none = z.strictObject({});

/** Sent as `{name, input}` with `chrome.runtime.sendMessage`; the reply is `{output}` or `{failure}`. */
export const panelOperations = {
  reconnect: operation()(none),
  trust_hub: operation()(z.strictObject({ trust: z.boolean() })),
  forget_hub: operation()(none),
  set_paused: operation()(z.strictObject({ paused: z.boolean() })),
  stop: operation()(none),
  decide: operation()(decision),
  ...libraryPanelOperations,
};
