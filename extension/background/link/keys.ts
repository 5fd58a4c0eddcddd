import { KEY_ALGORITHM } from '../../../shared/protocol/handshake.ts';

function settled<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** IndexedDB can hold a key that no script can read out, which `chrome.storage` cannot. */
async function loadKeys(): Promise<CryptoKeyPair> {
  const opening = indexedDB.open('pillion-keys');
  opening.onupgradeneeded = () => opening.result.createObjectStore('keys');
  const db = await settled(opening);
  const stored = (await settled(db.transaction('keys').objectStore('keys').get('device'))) as CryptoKeyPair | undefined;
  if (stored) return stored;
  const keys = await crypto.subtle.generateKey(KEY_ALGORITHM, false, ['sign', 'verify']);
  await settled(db.transaction('keys', 'readwrite', { durability: 'strict' }).objectStore('keys').put(keys, 'device'));
  return keys;
}

let keys: Promise<CryptoKeyPair> | undefined;

export async function publicKey(): Promise<string> {
  return new Uint8Array(await crypto.subtle.exportKey('spki', (await (keys ??= loadKeys())).publicKey)).toBase64();
}

export async function sign(text: string): Promise<string> {
  const { privateKey } = await (keys ??= loadKeys());
  return new Uint8Array(await crypto.subtle.sign(KEY_ALGORITHM, privateKey, new TextEncoder().encode(text))).toBase64();
}

export async function isSignedBy(hubKey: string, text: string, signature: string): Promise<boolean> {
  const key = await crypto.subtle.importKey('spki', Uint8Array.fromBase64(hubKey), KEY_ALGORITHM, false, ['verify']);
  return crypto.subtle.verify(KEY_ALGORITHM, key, Uint8Array.fromBase64(signature), new TextEncoder().encode(text));
}
