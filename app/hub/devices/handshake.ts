import { once } from 'node:events';
import type { WebSocket } from 'ws';
import type { z } from 'zod';
import type { TailnetPeer } from '../../../shared/console/views.ts';
import { Failure } from '../../../shared/failure.ts';
import { TIMES } from '../../../shared/limits.ts';
import { fingerprintOf, hello, proof, transcript, type DeviceProfile } from '../../../shared/protocol/handshake.ts';
import { newSecret } from '../ids.ts';
import type { Addresses } from '../net/addresses.ts';
import type { Device } from './device.ts';
import { isSignedBy, type HubIdentity } from './identity.ts';
import type { PairingCodes } from './pairing.ts';
import type { Devices } from './registry.ts';

export interface HandshakeDeps {
  identity: HubIdentity;
  addresses: Addresses;
  pairing: PairingCodes;
  devices: Devices;
}

async function receive<Schema extends z.ZodType>(
  socket: WebSocket,
  schema: Schema,
  signal: AbortSignal,
): Promise<z.output<Schema>> {
  try {
    const [data] = (await once(socket, 'message', { signal })) as [Buffer];
    return schema.parse(JSON.parse(data.toString()));
  } catch {
    throw new Failure(
      'bad_handshake',
      'The handshake was malformed or too slow. Update the extension, then reconnect.',
    );
  }
}

/** Proves the hub to the device and the device to the hub, and pairs a new device that brings a code. */
export async function greetDevice(
  { identity, addresses, pairing, devices }: HandshakeDeps,
  socket: WebSocket,
  peer: TailnetPeer | undefined,
): Promise<{ device: Device; profile: DeviceProfile }> {
  const closed = new AbortController();
  socket.once('close', () => closed.abort());
  const signal = AbortSignal.any([closed.signal, AbortSignal.timeout(TIMES.handshake)]);

  const { nonce: deviceNonce, key, address } = await receive(socket, hello, signal);
  if (!addresses.includes(address)) {
    throw new Failure('wrong_address', 'The browser dialled an address that is not this hub. Pair it again.');
  }
  const nonce = newSecret();
  const signature = identity.sign(transcript('hub', deviceNonce, nonce, address));
  socket.send(JSON.stringify({ type: 'challenge', nonce, key: identity.publicKey, signature }));

  const { code, profile, signature: deviceSignature } = await receive(socket, proof, signal);
  if (!isSignedBy(key, transcript('device', deviceNonce, nonce, address), deviceSignature)) {
    throw new Failure('bad_signature', "The browser's signature does not match its key. Pair it again.");
  }
  const id = fingerprintOf(key);
  const known = devices.find(id);
  if (known) {
    if (known.record.peer?.nodeId !== peer?.nodeId) {
      throw new Failure(
        'wrong_node',
        'This browser was paired from another Tailscale node. Revoke it, then pair it again.',
      );
    }
    // It brings a code when a new link tells it the hub's new address. The link's page waits for that.
    if (code && pairing.status(code).state === 'waiting') pairing.redeem(code, () => known);
    return { device: known, profile };
  }
  if (code === undefined) {
    throw new Failure('revoked', 'This browser is not paired with the hub. Open a new pairing link in it.');
  }
  return { device: pairing.redeem(code, () => devices.add(id, profile, peer)), profile };
}
