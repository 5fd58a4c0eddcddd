import { Failure, toFailureData } from '../../../shared/failure.ts';
import { TIMES } from '../../../shared/limits.ts';
import type { HubRules } from '../../../shared/protocol/frames.ts';
import { addressesTranscript, fingerprintOf, type HubStamp } from '../../../shared/protocol/handshake.ts';
import { halt } from '../halt.ts';
import { showInPanel } from '../panel-state.ts';
import { send, setSocket } from './channel.ts';
import { dial, Refused, type Dialled } from './dial.ts';
import { isSignedBy } from './keys.ts';

const RETRY = { firstMs: 100, eagerMs: 800, eagerForMs: 60_000, patientMs: 10_000 };
const PROBE_MS = 2000;

export interface LinkEvents {
  onOpen(): void;
  onFrame(frame: unknown): void;
  onHeartbeat(): void;
}

let events: LinkEvents;
let connection: { socket: WebSocket; heartbeat: number; heardAt: number } | undefined;
let dialling = false;
let retry: { timer?: number; failures: number; since: number } = { failures: 0, since: Date.now() };

export async function pairedHub(): Promise<HubStamp | undefined> {
  return (await chrome.storage.local.get<{ hub?: HubStamp }>('hub')).hub;
}

export function isConnected(): boolean {
  return connection !== undefined;
}

function drop(): void {
  if (!connection) return;
  const { socket, heartbeat } = connection;
  connection = undefined;
  clearInterval(heartbeat);
  socket.onclose = socket.onmessage = null;
  socket.close();
  setSocket(undefined);
  retry = { failures: 0, since: Date.now() };
}

function retryLater(): void {
  const cap = Date.now() - retry.since < RETRY.eagerForMs ? RETRY.eagerMs : RETRY.patientMs;
  clearTimeout(retry.timer);
  retry.timer = setTimeout(
    () => void connect(),
    Math.min(cap, RETRY.firstMs * 2 ** retry.failures++) * (0.5 + Math.random() / 2),
  );
}

function lose(): void {
  drop();
  showInPanel({ link: 'connecting', approvals: [] });
  retryLater();
}

function showRefusal(message: string): void {
  drop();
  halt();
  showInPanel({ link: 'refused', problem: message, approvals: [] });
}

/** Takes over a socket that has just passed the handshake. */
export function adopt({ socket, hubKey }: Dialled, address: string): void {
  drop();
  const heartbeat = setInterval(() => {
    // A socket that sleep has left half open never closes by itself.
    if (Date.now() - own.heardAt > 2.5 * TIMES.heartbeat) return lose();
    send({ type: 'ping', sentAt: Date.now() });
    events.onHeartbeat();
  }, TIMES.heartbeat);
  const own = (connection = { socket, heartbeat, heardAt: Date.now() });
  socket.onclose = lose;
  socket.onmessage = ({ data }: MessageEvent<string>) => {
    own.heardAt = Date.now();
    const frame = JSON.parse(data) as { type: string; message: string };
    if (frame.type === 'refused') showRefusal(frame.message);
    else events.onFrame(frame);
  };
  setSocket(socket);
  showInPanel({ link: 'connected', problem: undefined, address, fingerprint: fingerprintOf(hubKey) });
  events.onOpen();
}

/** The browser slows down WebSockets that keep failing, by up to five seconds each, but not plain requests. */
async function answeringAddress(addresses: string[]): Promise<string> {
  const probes = addresses.map(async (address) => {
    await fetch(`http://${address}/healthz`, {
      signal: AbortSignal.timeout(PROBE_MS + retry.failures * 500),
      cache: 'no-store',
    });
    return address;
  });
  return Promise.any(probes).catch(() => {
    throw new Failure(
      'hub_offline',
      `The hub at ${addresses[0]} does not answer. Start Pillion there, and check that both are online.`,
    );
  });
}

/** Single flight: timers, the alarm and the popup may all ask at once. */
export async function connect(): Promise<void> {
  if (connection || dialling) return;
  dialling = true;
  try {
    const hub = await pairedHub();
    if (!hub) return;
    const address = await answeringAddress(hub.addresses);
    if (!connection) adopt(await dial({ address, fingerprint: fingerprintOf(hub.key) }), address);
  } catch (error) {
    if (connection) return;
    if (error instanceof Refused) return showRefusal(error.message);
    showInPanel({ link: 'offline', problem: toFailureData(error).message });
    retryLater();
  } finally {
    dialling = false;
  }
}

export async function forgetHub(): Promise<void> {
  drop();
  halt();
  await chrome.storage.local.remove('hub');
  showInPanel({ link: 'unpaired', problem: undefined, deviceName: undefined, address: undefined, approvals: [] });
}

export async function followAddresses({ addresses, addressesSignature }: HubRules): Promise<void> {
  const hub = await pairedHub();
  if (!hub || addresses.length === 0 || addresses.join() === hub.addresses.join()) return;
  if (await isSignedBy(hub.key, addressesTranscript(addresses), addressesSignature))
    await chrome.storage.local.set({ hub: { ...hub, addresses } });
}

export function startLink(linkEvents: LinkEvents): void {
  events = linkEvents;
  // The browser stops an idle worker along with its timers. The alarm starts it again.
  chrome.alarms.onAlarm.addListener(() => void connect());
  chrome.runtime.onStartup.addListener(() => void connect());
  void chrome.alarms.create('reconnect', { periodInMinutes: 0.5 });
  void connect();
}
