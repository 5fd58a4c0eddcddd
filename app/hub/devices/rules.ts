import type { Approval } from '../../../shared/consent/approval.ts';
import { addressesTranscript } from '../../../shared/protocol/handshake.ts';
import type { Services } from '../services.ts';
import type { Device } from './device.ts';

export function pushRules({ addresses, identity, denylist, stop, extension }: Services, device: Device): void {
  const { name, noBanner, mayApprove, peer } = device.record;
  // A device on another machine must never dial its own loopback, where anything could listen.
  const dialled = peer ? addresses.tailnet : [addresses.loopback];
  const addressesSignature = identity.sign(addressesTranscript(dialled));
  const rules = {
    name,
    denied: denylist.sites,
    addresses: dialled,
    addressesSignature,
    stopped: stop.stopped,
    noBanner,
    mayApprove,
  };
  device.link?.send({ type: 'rules', rules: { ...rules, build: extension.build } });
}

/** A device that may not approve still sees, and can answer, an agent's questions about its own tabs. */
export function cardsFor({ approvals }: Services, device: Device): Approval[] {
  return approvals
    .list()
    .filter((card) => device.record.mayApprove || (card.kind === 'question' && card.device === device.name));
}

export function pushCards(services: Services, device: Device): void {
  const approvals = cardsFor(services, device).map((card) => ({
    ...card,
    tabId: card.device === device.name ? card.tabId : undefined,
  }));
  device.link?.send({ type: 'approvals', approvals });
}

/** Keeps every connected device's copy of the rules and of the waiting cards up to date. */
export function keepDevicesInformed(services: Services): void {
  const { connections, devices, denylist, stop, addresses, approvals } = services;
  const toAll = (push: typeof pushRules) => (): void => {
    for (const device of devices.list()) if (device.link) push(services, device);
  };
  connections.on('attached', (device) => {
    pushRules(services, device);
    pushCards(services, device);
  });
  denylist.on('change', toAll(pushRules));
  stop.on('change', toAll(pushRules));
  addresses.on('change', toAll(pushRules));
  approvals.on('change', toAll(pushCards));
}
