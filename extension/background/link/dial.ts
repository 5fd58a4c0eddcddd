import { z } from 'zod';
import { Failure } from '../../../shared/failure.ts';
import { TIMES } from '../../../shared/limits.ts';
import { challenge, fingerprintOf, refused, transcript, welcome } from '../../../shared/protocol/handshake.ts';
import { noteHubTime } from './clock.ts';
import { isSignedBy, publicKey, sign } from './keys.ts';
import { deviceProfile } from './profile.ts';

export interface Dialled {
  socket: WebSocket;
  hubKey: string;
}

/** The hub itself has said no, so dialling again will not help. */
export class Refused extends Failure {}

interface Target {
  address: string;
  fingerprint: string;
  /** Only when pairing. */
  code?: string;
}

function handshakeStep<Schema extends z.ZodType<{ type: string }>>(
  socket: WebSocket,
  frame: object,
  schema: Schema,
): Promise<z.output<Schema> | z.output<typeof refused>> {
  return new Promise((resolve, reject) => {
    socket.onmessage = ({ data }: MessageEvent<string>) =>
      resolve(Promise.try(() => z.union([refused, schema]).parse(JSON.parse(data))));
    socket.onclose = () => reject(new Error('closed'));
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(frame));
    else reject(new Error('closed'));
  });
}

/** Nothing about this browser is sent, and no refusal believed, until the hub has proved its key. */
async function greet(socket: WebSocket, { address, fingerprint, code }: Target): Promise<string> {
  const nonce = crypto.randomUUID();
  const [key, profile] = await Promise.all([publicKey(), deviceProfile()]);
  const hub = await handshakeStep(socket, { type: 'hello', nonce, key, address }, challenge);
  if (hub.type === 'refused') throw new Error(hub.code);
  if (
    fingerprintOf(hub.key) !== fingerprint ||
    !(await isSignedBy(hub.key, transcript('hub', nonce, hub.nonce, address), hub.signature))
  ) {
    throw new Failure(
      'wrong_hub',
      `What answers at ${address} is not your hub. If you reset the hub, pair this browser again.`,
    );
  }
  const signature = await sign(transcript('device', nonce, hub.nonce, address));
  const sentAt = Date.now();
  const verdict = await handshakeStep(socket, { type: 'proof', signature, code, profile }, welcome);
  if (verdict.type === 'refused')
    throw verdict.code === 'bad_handshake' ? new Error(verdict.code) : new Refused(verdict.code, verdict.message);
  noteHubTime(verdict.now, sentAt);
  return hub.key;
}

/** The caller must take over `onmessage` before it awaits anything else. */
export async function dial(target: Target): Promise<Dialled> {
  const socket = new WebSocket(`ws://${target.address}/device`);
  const { promise: tooSlow, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(reject, TIMES.handshake);
  const opened = new Promise((resolve, fail) => Object.assign(socket, { onopen: resolve, onclose: fail }));
  try {
    return { socket, hubKey: await Promise.race([opened.then(() => greet(socket, target)), tooSlow]) };
  } catch (error) {
    socket.close();
    if (error instanceof Failure) throw error;
    throw new Failure(
      'hub_offline',
      `The hub at ${target.address} does not answer. Start Pillion there, and check that both are online.`,
    );
  } finally {
    clearTimeout(timer);
  }
}
