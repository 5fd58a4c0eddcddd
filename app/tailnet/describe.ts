import type { TailnetMode, TailnetStatus } from '../../shared/console/tailnet.ts';
import type { NodeStatus } from './sidecar.ts';

export type Condition = Pick<TailnetStatus, 'state' | 'summary' | 'remedy' | 'signInUrl'>;

export const OFF: Condition = {
  state: 'off',
  summary: 'The tailnet is off, so only browsers on this machine can pair.',
  remedy: 'To add a phone or a laptop, sign in to Tailscale in the console, or run "pillion tailnet on".',
};

export const UNAVAILABLE: Condition = {
  state: 'unavailable',
  summary: 'This copy of Pillion was built without its Tailscale sidecar.',
  remedy: 'Install Go 1.26 from https://go.dev/dl/ and run "npm run build -- sidecar", then turn the tailnet on.',
};

export const STARTING: Condition = { state: 'starting', summary: 'Connecting to the tailnet.' };

export function describeEnd(mode: TailnetMode, cause: string): Condition {
  return mode === 'installed'
    ? {
        state: 'crashed',
        summary: `The installed Tailscale does not answer (${cause}).`,
        remedy: 'Start Tailscale; Pillion keeps trying. Or use the built-in node instead.',
      }
    : {
        state: 'crashed',
        summary: `The Tailscale sidecar stopped (${cause}).`,
        remedy: 'Pillion starts it again by itself. If it keeps stopping, sign out and sign in again.',
      };
}

export function describeBindFailure(cause: string): Condition {
  return {
    state: 'failed',
    summary: `The hub cannot listen on the installed Tailscale's address (${cause}).`,
    remedy: 'Pillion keeps trying. If Tailscale runs with userspace networking, use the built-in node instead.',
  };
}

export function hasExpired({ keyExpiry }: NodeStatus): boolean {
  return keyExpiry !== undefined && keyExpiry <= Date.now();
}

function describeSignIn(mode: TailnetMode, node: NodeStatus, signInUrl?: string): Condition {
  const remedy = mode === 'installed' ? 'Sign in with the Tailscale app.' : 'Open the sign-in link.';
  if (hasExpired(node)) return { state: 'expired', summary: "This machine's Tailscale key has expired.", remedy };
  if (signInUrl || mode === 'installed') {
    return { state: 'needs_sign_in', summary: 'Tailscale is waiting for you to sign in.', remedy };
  }
  // A refused key and an unreachable server are reported only in this warning.
  const cause = node.error ?? node.warnings?.map((text) => /last login error was: (.*)/s.exec(text)?.[1]).find(Boolean);
  if (!cause) return STARTING;
  return {
    state: 'failed',
    summary: `Signing in failed: ${cause}`,
    remedy: "Check the auth key, the control server's address and this machine's connection, then try again.",
  };
}

function describeState(mode: TailnetMode, node: NodeStatus, signInUrl?: string): Condition {
  switch (node.state) {
    case 'Running':
      return { state: 'running', summary: `The hub is on your tailnet as ${node.self?.nodeName ?? node.ips?.[0]}.` };
    case 'NeedsLogin':
      return describeSignIn(mode, node, signInUrl);
    case 'NeedsMachineAuth':
      return {
        state: 'needs_admin',
        summary: 'This machine is waiting for an administrator of the tailnet.',
        remedy: "Ask one to approve it on the Machines page of Tailscale's admin console.",
      };
    case 'Stopped':
    case 'InUseOtherUser':
      return {
        state: 'failed',
        summary: node.error ?? 'Tailscale is disconnected.',
        remedy: 'Connect with the Tailscale app, and have Pillion use the installed Tailscale.',
      };
    case 'NoState':
    case 'Starting':
      return mode === 'embedded' ? describeSignIn(mode, node, signInUrl) : STARTING;
  }
}

export function describeNode(mode: TailnetMode, node: NodeStatus): Condition {
  // The control server chooses the link, and the person's browser will open it.
  const signInUrl = mode === 'embedded' && /^https?:\/\/[!-~]+$/.test(node.authUrl ?? '') ? node.authUrl : undefined;
  return { ...describeState(mode, node, signInUrl), signInUrl };
}
