import { z } from 'zod';
import { sha256Hex } from '../consent/digest.ts';

// The handshake's shape never changes, so that any extension can at least learn that it is outdated.
// That is why these objects, unlike all other frames, ignore keys that they do not know.

/** Keys are ECDSA P-256, which WebCrypto has on every Chromium. Public keys travel as base64 SPKI. */
export const KEY_ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' } as const;

const nonce = z.string().min(16).max(100);
const base64 = z.base64().max(400);

export const deviceProfile = z.object({
  browser: z.string().max(60),
  platform: z.string().max(60),
  /** The extension's build stamp. */
  build: z.string().max(100),
  /** Changes when the browser restarts, as the browser then reuses its tab ids. */
  session: z.string().max(100),
  capabilities: z.array(z.string().max(40)).max(100),
  revisions: z.record(z.string().max(100), z.number()),
});
export type DeviceProfile = z.infer<typeof deviceProfile>;

export const hello = z.object({ type: z.literal('hello'), nonce, key: base64, address: z.string().max(300) });
export const challenge = z.object({ type: z.literal('challenge'), nonce, key: base64, signature: base64 });
export const proof = z.object({
  type: z.literal('proof'),
  signature: base64,
  /** Only on first contact. */
  code: z.string().max(100).optional(),
  profile: deviceProfile,
});
export const welcome = z.object({ type: z.literal('welcome'), now: z.number() });
export const refused = z.object({ type: z.literal('refused'), code: z.string(), message: z.string() });

/** What each side signs. The role stops a reflection, and the dialled address stops a relay. */
export function transcript(role: 'hub' | 'device', deviceNonce: string, hubNonce: string, address: string): string {
  return JSON.stringify(['pillion-link', role, deviceNonce, hubNonce, address]);
}

export function addressesTranscript(addresses: string[]): string {
  return JSON.stringify(['pillion-addresses', addresses]);
}

export function fingerprintOf(publicKey: string): string {
  return sha256Hex(publicKey).slice(0, 32);
}

/** `hub.json` in the extension's folder. It holds no secret. An address is `host:port`. */
export const hubStamp = z.object({ key: base64, addresses: z.array(z.string()) });
export type HubStamp = z.infer<typeof hubStamp>;

export interface PairingLink {
  address: string;
  code: string;
  fingerprint: string;
}

export function pairingUrl({ address, code, fingerprint }: PairingLink): string {
  return `http://${address}/pair#code=${code}&hub=${fingerprint}`;
}

export function parsePairingUrl(url: string): PairingLink | undefined {
  const [, address, code, fingerprint] = /^http:\/\/([^/@]+)\/pair#code=([\w-]+)&hub=([0-9a-f]{32})$/.exec(url) ?? [];
  return address && code && fingerprint ? { address, code, fingerprint } : undefined;
}
