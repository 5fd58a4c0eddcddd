import type { Tier } from '../../../shared/commands/session.ts';
import type { TailnetPeer } from '../../../shared/console/views.ts';
import { TIMES } from '../../../shared/limits.ts';
import type { HubFrame } from '../../../shared/protocol/frames.ts';
import type { DeviceProfile } from '../../../shared/protocol/handshake.ts';
import type { Mirror } from './mirror.ts';

/** What is stored about a device. */
export interface DeviceRecord {
  /** The fingerprint of its public key. */
  id: string;
  name: string;
  /** Earlier names still work in handles, so that a rename breaks no running task. */
  formerNames: string[];
  profile: DeviceProfile;
  /** Set when it paired over the tailnet. Its key is then refused from anywhere else. */
  peer?: TailnetPeer;
  pairedAt: number;
  lastSeenAt: number;
  paused: boolean;
  mayApprove: boolean;
  noBanner: boolean;
  /** How long its latest absences lasted, in milliseconds. */
  absences: number[];
}

/** An authenticated connection. */
export interface Link {
  send(frame: HubFrame): void;
  close(refusal?: { code: string; message: string }): void;
}

export class Device {
  readonly record: DeviceRecord;
  readonly mirror: Mirror;
  link: Link | undefined;
  /** The mirror has had the full tab list on this connection, so decisions rest on present facts. */
  synced = false;

  constructor(record: DeviceRecord, mirror: Mirror) {
    this.record = record;
    this.mirror = mirror;
  }

  get id(): string {
    return this.record.id;
  }

  get name(): string {
    return this.record.name;
  }

  get tier(): Tier {
    const silence = Date.now() - this.record.lastSeenAt;
    if (this.link && this.synced && silence < TIMES.live) return 'live';
    return silence < TIMES.intermittent ? 'intermittent' : 'dormant';
  }

  get isLive(): boolean {
    return this.tier === 'live';
  }

  /** The median of what was left of earlier absences that lasted at least as long as this one has. */
  get backInMs(): number | undefined {
    const away = Date.now() - this.record.lastSeenAt;
    const longer = this.record.absences.filter((absence) => absence > away).sort((a, b) => a - b);
    const median = longer[Math.floor(longer.length / 2)];
    return median === undefined ? undefined : median - away;
  }

  handleOf(tabNumber: number): string {
    return `${this.name}/${tabNumber}`;
  }
}
