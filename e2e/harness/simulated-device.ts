import { generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { once } from 'node:events';
import WebSocket from 'ws';
import { COMMAND_NAMES, revisionOf } from '../../shared/commands/catalogue.ts';
import type { CommandFrame, DeviceResult, TabState } from '../../shared/protocol/frames.ts';
import { parsePairingUrl, transcript, type DeviceProfile } from '../../shared/protocol/handshake.ts';

// A device that speaks the wire protocol with no browser behind it: for load, and for frames that no browser would send.

export function simulatedProfile(session = 'session'): DeviceProfile {
  const revisions = Object.fromEntries(COMMAND_NAMES.map((name) => [name, revisionOf(name)]));
  return {
    browser: 'Simulated',
    platform: 'Node',
    build: 'simulated',
    session,
    capabilities: ['tabs', 'scripting'],
    revisions,
  };
}

export function simulatedTab(id: number, url = `https://site.test/${id}`): TabState {
  return {
    id,
    windowId: 1 + Math.floor(id / 100),
    index: id % 100,
    url,
    title: `Page ${id}`,
    active: false,
    pinned: false,
    asleep: false,
  };
}

const succeed = (): DeviceResult => ({
  status: 'done',
  output: { url: 'https://site.test/', title: 'Page', text: 'text "Saved"' },
  acted: [],
});

export class SimulatedDevice {
  socket!: WebSocket;
  /** Every frame but commands and their acknowledgements. */
  readonly received: any[] = [];
  profile = simulatedProfile();
  tabs = [simulatedTab(1)];
  /** No result is sent when it returns nothing. */
  onCommand: (frame: CommandFrame) => DeviceResult | undefined = succeed;
  readonly #keys = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  #address = '';

  pair(url: string) {
    const { address, code } = parsePairingUrl(url)!;
    this.#address = address;
    return this.connect({ code });
  }

  /** Resolves to the hub's last word in the handshake: `welcome` or `refused`. */
  async connect({
    code,
    claimedAddress = this.#address,
    role = 'device',
  }: { code?: string; claimedAddress?: string; role?: 'hub' | 'device' } = {}) {
    const socket = (this.socket = new WebSocket(`ws://${this.#address}/device`));
    await once(socket, 'open');
    socket.on('error', () => socket.terminate());
    const exchange = async (frame: object) => {
      this.send(frame);
      return JSON.parse(String((await once(socket, 'message'))[0]));
    };
    const nonce = randomUUID();
    const key = this.#keys.publicKey.export({ type: 'spki', format: 'der' }).toString('base64');
    const challenge = await exchange({ type: 'hello', nonce, key, address: claimedAddress });
    if (challenge.type === 'refused') return challenge;
    const signed = Buffer.from(transcript(role, nonce, challenge.nonce, claimedAddress));
    const signature = sign('sha256', signed, { key: this.#keys.privateKey, dsaEncoding: 'ieee-p1363' }).toString(
      'base64',
    );
    socket.on('message', (data: Buffer) => this.#receive(JSON.parse(data.toString())));
    const verdict = await exchange({ type: 'proof', signature, code, profile: this.profile });
    if (verdict.type === 'welcome')
      this.send({ type: 'tabs', complete: true, tabs: this.tabs, removed: [], replaced: [] });
    return verdict;
  }

  send(frame: unknown) {
    this.socket.send(JSON.stringify(frame));
  }

  close() {
    this.socket.terminate();
  }

  #receive(frame: any) {
    if (frame.type === 'ack') return;
    if (frame.type !== 'command') return void this.received.push(frame);
    const result = this.onCommand(frame);
    if (result) this.send({ type: 'result', id: frame.id, attempt: frame.attempt, result });
  }
}
