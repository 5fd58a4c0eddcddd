import { z } from 'zod';
import { operation } from '../operation.ts';
import type { TailnetPeer } from './views.ts';

export type TailnetMode = 'off' | 'embedded' | 'installed';

export type TailnetState =
  | 'off'
  /** The sidecar was not built. */
  | 'unavailable'
  | 'starting'
  | 'needs_sign_in'
  | 'needs_admin'
  | 'expired'
  | 'running'
  /** Tailscale answers, but refuses or cannot connect. */
  | 'failed'
  /** The sidecar ended, and is started again after a pause. */
  | 'crashed';

export interface TailnetStatus {
  mode: TailnetMode;
  state: TailnetState;
  /** The state in a sentence, and what the person can do about it. */
  summary: string;
  remedy?: string;
  signInUrl?: string;
  /** IP addresses first, then names. Empty unless it is running. */
  hosts: string[];
  /** For agents that are marked as remote. */
  mcpUrl?: string;
  self?: TailnetPeer;
  tailnet?: string;
  keyExpiresAt?: number;
  /** Tailscale's own health warnings. */
  warnings: string[];
  hostname: string;
  /** Empty for Tailscale's own service. */
  controlUrl: string;
  /** An installed Tailscale is connected on this machine. */
  installed: boolean;
}

export interface Check {
  name: string;
  /** `skipped`: it depends on a check that failed. */
  verdict: 'ok' | 'note' | 'broken' | 'skipped';
  finding: string;
  remedy?: string;
}

const none = z.strictObject({});

export const tailnetChoice = z.strictObject({
  mode: z.enum(['embedded', 'installed']),
  /** These two keep their last value when left out, and return to their default when empty. */
  hostname: z.string().max(300).optional(),
  controlUrl: z.string().max(2000).optional(),
  /** Used for one sign-in, and never stored. */
  authKey: z.string().max(2000).optional(),
});
export type TailnetChoice = z.infer<typeof tailnetChoice>;

export const tailnetOperations = {
  tailnet_status: operation<TailnetStatus>()(none),
  tailnet_on: operation()(tailnetChoice),
  /** Leaves the tailnet, and stays signed in for next time. */
  tailnet_off: operation()(none),
  /** Asks for a sign-in link that renews the node's key. */
  tailnet_renew_key: operation()(none),
  tailnet_sign_out: operation()(none),
};

export const doctorOperations = {
  /** In dependency order, so the first broken check is the one to fix. */
  doctor: operation<Check[]>()(none),
};
