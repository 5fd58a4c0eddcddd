import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { sha256Hex } from '../../shared/consent/digest.ts';
import type { TailnetChoice } from '../../shared/console/tailnet.ts';
import { Failure } from '../../shared/failure.ts';

const savedSettings = z.object({
  mode: z.enum(['off', 'embedded', 'installed']),
  hostname: z.string(),
  controlUrl: z.string(),
});
export type TailnetSettings = z.infer<typeof savedSettings>;

export const DEFAULT_SETTINGS: TailnetSettings = { mode: 'off', hostname: 'pillion', controlUrl: '' };

const settingsFile = (folder: string): string => join(folder, 'settings.json');

export function readSettings(folder: string): TailnetSettings {
  const file = settingsFile(folder);
  if (!existsSync(file)) return DEFAULT_SETTINGS;
  try {
    return savedSettings.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    throw new Failure('bad_settings', `The tailnet is off because ${file} cannot be read.`);
  }
}

export function writeSettings(folder: string, settings: TailnetSettings): void {
  const draft = `${settingsFile(folder)}.new`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(draft, JSON.stringify(settings), { flush: true });
  renameSync(draft, settingsFile(folder));
}

/** Each control server has its own folder, so that none is ever shown the keys made for another. */
export function nodeFolder(folder: string, controlUrl: string): string {
  return join(folder, `node-${sha256Hex(controlUrl).slice(0, 12)}`);
}

function cleanHostname(typed: string): string {
  const hostname =
    typed
      .trim()
      .toLowerCase()
      .replaceAll(/[\s_]+/g, '-') || DEFAULT_SETTINGS.hostname;
  if (/^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/.test(hostname)) return hostname;
  throw new Failure(
    'invalid_arguments',
    `"${typed}" cannot name a machine on a tailnet. Use up to 63 letters, digits and inner hyphens.`,
  );
}

function cleanControlUrl(typed: string): string {
  const text = typed.trim();
  if (!text) return '';
  const url = URL.parse(text.includes('://') ? text : `https://${text}`);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search && !url.hash) {
    return url.origin + url.pathname.replace(/\/+$/, '');
  }
  // The text is not repeated: it may be a key that was pasted into the wrong field.
  throw new Failure('invalid_arguments', 'The control server must be an address like https://headscale.example.com.');
}

export function cleanAuthKey(typed = ''): string {
  const key = typed.trim();
  if (/^[\w-]*$/.test(key)) return key;
  throw new Failure('invalid_arguments', 'An auth key has only letters, digits, "-" and "_". Paste the key alone.');
}

export function applyChoice(current: TailnetSettings, choice: TailnetChoice): TailnetSettings {
  return {
    mode: choice.mode,
    hostname: cleanHostname(choice.hostname ?? current.hostname),
    controlUrl: cleanControlUrl(choice.controlUrl ?? current.controlUrl),
  };
}
