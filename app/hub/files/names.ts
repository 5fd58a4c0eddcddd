import { extname } from 'node:path';
import mime from 'mime';

/** Counted in characters of up to four bytes, within the 255 bytes that file systems allow. */
const MAX_STEM = 56;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** A page's suggestion, reduced to a base name that is harmless on every system and in a shell. */
export function safeFileName(suggested: string, mimeType: string): string {
  const base = suggested.split(/[\\/]/).at(-1) ?? '';
  const plain = base
    .normalize('NFC')
    .replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '_')
    .replace(/^[._-]+|\.+$/g, '');
  const given = /^\.[a-z0-9]{1,10}$/i.test(extname(plain)) ? extname(plain) : '';
  const stem =
    Array.from(plain.slice(0, plain.length - given.length))
      .slice(0, MAX_STEM)
      .join('') || 'file';
  return `${WINDOWS_DEVICE.test(stem) ? '_' : ''}${stem}${given || `.${mime.getExtension(mimeType) ?? 'bin'}`}`;
}
