import { EventEmitter } from 'node:events';
import { z } from 'zod';
import type { TailnetPeer } from '../../../shared/console/views.ts';
import { messageOf, parseInput } from '../../../shared/failure.ts';
import { TIMES } from '../../../shared/limits.ts';
import { deviceFrame, type DeviceFrame } from '../../../shared/protocol/frames.ts';
import type { DeviceProfile } from '../../../shared/protocol/handshake.ts';
import type { AuditLog } from '../audit/log.ts';
import type { Changes } from '../changes.ts';
import type { Device, Link } from './device.ts';
import type { MirroredTab } from './mirror.ts';
import type { Devices } from './registry.ts';

const REMEMBERED_ABSENCES = 30;

const anyResult = z.object({ type: z.literal('result'), id: z.string(), attempt: z.number() });
const UNREADABLE = {
  code: 'outcome_unknown',
  message: "The device's answer could not be read. Look at the page, and ask the person to update its extension.",
};

type FrameEvents = {
  [Type in 'result' | 'progress' | 'effects' | 'request' | 'abort']: [Device, Extract<DeviceFrame, { type: Type }>];
};

interface Events extends FrameEvents {
  /** Authenticated, but its tabs are not known yet. */
  attached: [Device];
  live: [Device];
  offline: [Device];
  paused: [Device];
  moved: [Device, MirroredTab];
}

/** Tracks which devices are connected, and turns their frames into events. */
export class Connections extends EventEmitter<Events> {
  readonly #deps: { devices: Devices; audit: AuditLog; changes: Changes };
  readonly #tiers = new WeakMap<Device, string>();

  constructor(deps: { devices: Devices; audit: AuditLog; changes: Changes }) {
    super();
    this.#deps = deps;
  }

  attach(device: Device, profile: DeviceProfile, link: Link, peer?: TailnetPeer): void {
    const { record } = device;
    const replaced = device.link;
    if (replaced) {
      this.detach(device, replaced);
      replaced.close();
    }
    const absence = Date.now() - record.lastSeenAt;
    if (record.lastSeenAt > record.pairedAt)
      record.absences = [...record.absences, absence].slice(-REMEMBERED_ABSENCES);
    Object.assign(record, { profile, peer, lastSeenAt: Date.now() });
    device.link = link;
    device.mirror.enterSession(profile.session);
    this.#deps.devices.save(device);
    this.emit('attached', device);
  }

  detach(device: Device, link: Link): void {
    if (device.link !== link) return;
    device.link = undefined;
    device.synced = false;
    this.#deps.devices.save(device);
    this.emit('offline', device);
  }

  receive(device: Device, link: Link, text: string): void {
    if (device.link !== link || !this.#deps.devices.find(device.id)) return;
    device.record.lastSeenAt = Date.now();
    let data: unknown;
    try {
      data = JSON.parse(text);
      this.#handle(device, link, parseInput(deviceFrame, data));
    } catch (error) {
      link.send({ type: 'bad_frame', message: messageOf(error).slice(0, 1000) });
      // The device would only send the same again, while its command held up the tab for good.
      const unreadable = anyResult.safeParse(data).data;
      if (unreadable) this.emit('result', device, { ...unreadable, result: { status: 'failed', failure: UNREADABLE } });
    }
  }

  /** Closes sockets that have gone silent, as a sleeping laptop's does. */
  sweep(): void {
    for (const device of this.#deps.devices.list()) {
      const { link } = device;
      if (link && Date.now() - device.record.lastSeenAt >= TIMES.live) {
        this.detach(device, link);
        link.close();
      }
      if (this.#tiers.get(device) !== device.tier) this.#deps.changes.announce('devices');
      this.#tiers.set(device, device.tier);
    }
  }

  #handle(device: Device, link: Link, frame: DeviceFrame): void {
    const { devices, audit, changes } = this.#deps;
    switch (frame.type) {
      case 'ping':
        return link.send({ type: 'pong', sentAt: frame.sentAt, now: Date.now() });
      case 'tabs': {
        const count = device.mirror.list().length;
        for (const tab of device.mirror.apply(frame)) this.emit('moved', device, tab);
        changes.announce('tabs');
        if (count !== device.mirror.list().length) changes.announce('devices');
        if (!frame.complete || device.synced) return;
        device.synced = true;
        changes.announce('devices');
        return void this.emit('live', device);
      }
      case 'paused':
        if (device.record.paused === frame.paused) return;
        device.record.paused = frame.paused;
        devices.save(device);
        audit.record({
          kind: 'stop',
          summary: frame.paused ? 'Paused the device' : 'Unpaused the device',
          device: device.name,
        });
        return void this.emit('paused', device);
      default:
        (this as EventEmitter).emit(frame.type, device, frame);
    }
  }
}
