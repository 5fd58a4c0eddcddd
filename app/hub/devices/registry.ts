import type { TailnetPeer } from '../../../shared/console/views.ts';
import { Failure } from '../../../shared/failure.ts';
import type { DeviceProfile } from '../../../shared/protocol/handshake.ts';
import type { AuditLog } from '../audit/log.ts';
import type { Changes } from '../changes.ts';
import type { Store } from '../store/store.ts';
import { Device, type DeviceRecord } from './device.ts';
import { Mirror } from './mirror.ts';

type Editable = Partial<Pick<DeviceRecord, 'name' | 'mayApprove' | 'noBanner'>>;

/** Names stand in handles, so they are lower case with dashes. */
function slug(text: string): string {
  const words =
    text
      .normalize('NFC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.join('-').slice(0, 32);
}

/** The paired devices. */
export class Devices {
  readonly #byId = new Map<string, Device>();
  readonly #deps: { store: Store; audit: AuditLog; changes: Changes };

  constructor(deps: { store: Store; audit: AuditLog; changes: Changes }) {
    this.#deps = deps;
    for (const row of deps.store.all<{ record: string }>('SELECT record FROM devices ORDER BY rowid')) {
      this.#load(JSON.parse(row.record) as DeviceRecord);
    }
  }

  list(): Device[] {
    return [...this.#byId.values()];
  }

  find(id: string | undefined): Device | undefined {
    return id === undefined ? undefined : this.#byId.get(id);
  }

  named(text: string): Device | undefined {
    const name = text.trim().toLowerCase();
    return this.list().find(({ record }) => record.name === name || record.formerNames.includes(name));
  }

  require(id: string): Device {
    const device = this.#byId.get(id);
    if (!device) throw new Failure('no_such_device', 'That device is no longer paired. List the devices again.');
    return device;
  }

  add(id: string, profile: DeviceProfile, peer: TailnetPeer | undefined): Device {
    const base = slug(peer?.nodeName.split('.')[0] ?? profile.browser) || 'browser';
    let name = base;
    for (let suffix = 2; this.named(name); suffix++) name = `${base}-${suffix}`;
    const now = Date.now();
    const switches = { paused: false, mayApprove: false, noBanner: false };
    const record = {
      id,
      name,
      formerNames: [],
      profile,
      peer,
      pairedAt: now,
      lastSeenAt: now,
      absences: [],
      ...switches,
    };
    const summary = `Paired ${profile.browser} on ${profile.platform}`;
    this.#deps.audit.recordChange({ kind: 'pairing', summary, device: name, detail: { peer } }, () =>
      this.#write(record),
    );
    const device = this.#load(record);
    device.mirror.renumberAbove(this.#lastNumberUnder(name));
    this.#deps.changes.announce('devices');
    return device;
  }

  update(id: string, wanted: Editable): Device {
    const device = this.require(id);
    const { record } = device;
    const next = {
      ...record,
      mayApprove: wanted.mayApprove ?? record.mayApprove,
      noBanner: wanted.noBanner ?? record.noBanner,
    };
    if (wanted.name !== undefined) {
      next.name = this.#checkName(device, wanted.name);
      next.formerNames = [...new Set([...record.formerNames, record.name])].filter((name) => name !== next.name);
    }
    const changed = [
      wanted.name !== undefined && `renamed it ${next.name}`,
      wanted.mayApprove !== undefined && (next.mayApprove ? 'it may approve' : 'it may not approve'),
      wanted.noBanner !== undefined && (next.noBanner ? 'no banner' : 'trusted input'),
    ];
    const event = {
      summary: `Changed the device: ${changed.filter(Boolean).join(', ')}`,
      device: record.name,
      detail: wanted,
    };
    this.#deps.audit.recordChange(event, () => this.#write(next));
    if (next.name !== record.name) device.mirror.renumberAbove(this.#lastNumberUnder(next.name));
    Object.assign(record, next);
    this.#deps.changes.announce('devices');
    this.#deps.changes.announce('tabs');
    return device;
  }

  revoke(id: string): Device {
    const { store, audit, changes } = this.#deps;
    const device = this.require(id);
    audit.recordChange({ kind: 'pairing', summary: 'Revoked the device', device: device.name }, () => {
      store.run('DELETE FROM devices WHERE id = ?', id);
      store.run('DELETE FROM tabs WHERE device_id = ?', id);
      for (const name of [device.name, ...device.record.formerNames]) {
        const number = Math.max(device.mirror.lastNumber, this.#lastNumberUnder(name));
        store.run('INSERT OR REPLACE INTO counters VALUES (?, ?)', `name:${name}`, number);
      }
    });
    this.#byId.delete(id);
    device.mirror.enterSession('');
    device.link?.close({ code: 'revoked', message: 'This browser was removed from the hub. Pair it again to go on.' });
    changes.announce('devices');
    return device;
  }

  /** Stores what the device itself has reported. */
  save(device: Device): void {
    void this.#deps.store.commitEventually(() => this.#byId.has(device.id) && this.#write(device.record));
    this.#deps.changes.announce('devices');
  }

  #checkName(device: Device, wanted: string): string {
    const name = slug(wanted);
    if (!name) throw new Failure('invalid_name', 'A device name needs a letter or a digit.');
    if ((this.named(name) ?? device) !== device) {
      throw new Failure('name_taken', `"${name}" is or was the name of another paired device. Choose another.`);
    }
    return name;
  }

  /** The highest tab number that a revoked device issued under this name. */
  #lastNumberUnder(name: string): number {
    return (
      this.#deps.store.get<{ value: number }>('SELECT value FROM counters WHERE name = ?', `name:${name}`)?.value ?? 0
    );
  }

  #load(record: DeviceRecord): Device {
    const device = new Device(record, new Mirror(this.#deps.store, record.id));
    this.#byId.set(record.id, device);
    return device;
  }

  #write(record: DeviceRecord): void {
    this.#deps.store.run(
      'INSERT INTO devices VALUES (?, ?) ON CONFLICT DO UPDATE SET record = excluded.record',
      record.id,
      JSON.stringify(record),
    );
  }
}
