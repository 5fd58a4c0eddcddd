import type { Tier } from '../commands/session.ts';
import type { Category } from '../consent/categories.ts';
import type { Scope } from '../consent/scope.ts';
import type { Progress, TabState } from '../protocol/frames.ts';

export interface HubStatus {
  version: string;
  home: string;
  mcpUrl: string;
  /** Each `host:port` that the hub answers on, loopback first. */
  addresses: string[];
  stopped: boolean;
  running: number;
  queued: number;
  approvals: number;
  devices: { paired: number; live: number };
  agents: number;
}

/** Who is at the other end of a tailnet connection, as Tailscale reports it. */
export interface TailnetPeer {
  nodeId: string;
  nodeName: string;
  user: string;
}

export interface DeviceView {
  id: string;
  name: string;
  tier: Tier;
  browser: string;
  platform: string;
  capabilities: string[];
  pairedAt: number;
  lastSeenAt: number;
  tabs: number;
  paused: boolean;
  mayApprove: boolean;
  noBanner: boolean;
  /** Its extension is not the build that the hub serves. */
  outdated: boolean;
  peer?: TailnetPeer;
}

export interface TabView extends TabState {
  handle: string;
  viewing: boolean;
  /** Agents cannot see it. */
  hidden: boolean;
  holder?: string;
}

export interface QueueItem {
  ticket: string;
  state: 'queued' | 'running' | 'needs_approval';
  agent: string;
  device?: string;
  tab?: string;
  tool: string;
  action: string;
  /** Its place among the device's queued items, from 1. */
  position?: number;
  progress?: Progress;
  createdAt: number;
  expiresAt: number;
}

export interface AgentView {
  id: string;
  name: string;
  scope: Scope;
  createdAt: number;
  lastSeenAt?: number;
}

export interface GrantView {
  id: number;
  agent: string;
  site: string;
  category: Category;
  subject?: string;
  createdAt: number;
  /** Absent for "always". */
  expiresAt?: number;
}

export interface DenyCategoryView {
  id: string;
  label: string;
  enabled: boolean;
  sites: string[];
}

export interface Pairing {
  url: string;
  /** The link for a browser on the hub's own machine. It has the same code as `url`. */
  localUrl: string;
  code: string;
  /** Whether `url` works from other devices, which it does only on a tailnet. */
  remote: boolean;
  extensionDir: string;
  expiresAt: number;
}
