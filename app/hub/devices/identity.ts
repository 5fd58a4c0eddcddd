import { createPrivateKey, createPublicKey, generateKeyPairSync, sign, verify, type KeyObject } from 'node:crypto';
import { KEY_ALGORITHM } from '../../../shared/protocol/handshake.ts';
import { lastingSecret } from '../store/secrets.ts';

/** WebCrypto signs in this form, and Node by default in DER. */
const dsaEncoding = 'ieee-p1363';

/** The hub's key pair. Devices pin its public half when they pair. */
export class HubIdentity {
  readonly publicKey: string;
  readonly #privateKey: KeyObject;

  constructor(home: string) {
    const pem = lastingSecret(home, 'hub.key', () => {
      const { privateKey } = generateKeyPairSync('ec', { namedCurve: KEY_ALGORITHM.namedCurve });
      return privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
    });
    this.#privateKey = createPrivateKey(pem);
    this.publicKey = createPublicKey(pem).export({ type: 'spki', format: 'der' }).toString('base64');
  }

  sign(text: string): string {
    return sign('sha256', Buffer.from(text), { key: this.#privateKey, dsaEncoding }).toString('base64');
  }
}

export function isSignedBy(publicKey: string, text: string, signature: string): boolean {
  try {
    const key = { key: Buffer.from(publicKey, 'base64'), format: 'der', type: 'spki', dsaEncoding } as const;
    return verify('sha256', Buffer.from(text), key, Buffer.from(signature, 'base64'));
  } catch {
    return false;
  }
}
