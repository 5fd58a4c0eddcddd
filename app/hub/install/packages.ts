import createCrxStream from 'crx3/lib/crx3stream.js';
import { zipSync } from 'fflate';
import { createPublicKey, generateKeyPairSync } from 'node:crypto';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Failure } from '../../../shared/failure.ts';
import { lastingSecret } from '../store/secrets.ts';
import { readExtension } from './files.ts';
import { forAndroid, type Manifest } from './manifests.ts';

const KEY_FILE = 'extension.key';

/** The extension's id follows from this key, and a browser keeps the pairing under that id. Returns its public half. */
function ensureSigningKey(home: string): string {
  const pem = lastingSecret(home, KEY_FILE, () => {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    return privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
  });
  try {
    return createPublicKey(pem).export({ type: 'spki', format: 'der' }).toString('base64');
  } catch {
    const remedy = 'Restore it, or delete it and pair your other devices again.';
    throw new Failure('key_damaged', `${KEY_FILE} in the hub's data folder is damaged. ${remedy}`);
  }
}

function zipFolder(folder: string, adapt: (manifest: Manifest) => Manifest): Uint8Array<ArrayBuffer> {
  const files = readExtension(folder);
  const manifest = JSON.parse(new TextDecoder().decode(files['manifest.json'])) as Manifest;
  files['manifest.json'] = Buffer.from(JSON.stringify(adapt(manifest), null, 2));
  return zipSync(files, { level: 1 });
}

/** With the key in its manifest, the extension has the same id from whichever folder it is loaded. */
export async function packZip(home: string, folder: string): Promise<Uint8Array<ArrayBuffer>> {
  const key = ensureSigningKey(home);
  return zipFolder(folder, (manifest) => ({ ...manifest, key }));
}

export async function packAndroidCrx(home: string, folder: string): Promise<Uint8Array<ArrayBuffer>> {
  ensureSigningKey(home);
  const zip = zipFolder(folder, forAndroid);
  const scratch = await mkdtemp(join(tmpdir(), 'pillion-crx-'));
  try {
    const path = join(scratch, 'pillion.crx');
    await pipeline([zip], createCrxStream(path, { keyPath: join(home, KEY_FILE) }));
    return await readFile(path);
  } finally {
    await rm(scratch, { recursive: true });
  }
}
