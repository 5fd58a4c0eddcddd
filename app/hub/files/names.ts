import { extname } from 'node:path';
import mime from 'mime';

/** Counted in characters of up to four bytes, within the 255 bytes that file systems allow. */
const MAX_STEM = 56;
/** The end of an address such as `/get.php` or `/pdf/2401.12345`, which says nothing of what was served. */
const NO_TYPE = /^\.(?:\d+(?:v\d+)?|php|aspx?|ashx|jsp|cgi|cfm|do|action)$/i;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** A page's suggestion, reduced to a base name that is harmless on every system and in a shell. */
export function safeFileName(suggested: string, mimeType: string): string {
  const base = suggested.split(/[\\/]/).at(-1) ?? '';
  const plain = base
    .normalize('NFC')
    .replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '_')
    .replace(/^[._-]+|\.+$/g, '');
  const [suffix, ofType] = [extname(plain), mime.getExtension(mimeType) ?? 'bin'];
  const misleads = NO_TYPE.test(suffix) && ofType !== 'bin' && ofType !== 'txt';
  const given = /^\.[a-z0-9]{1,10}$/i.test(suffix) && !misleads ? suffix : '';
  const stem =
    Array.from(plain.slice(0, plain.length - given.length))
      .slice(0, MAX_STEM)
      .join('') || 'file';
  return `${WINDOWS_DEVICE.test(stem) ? '_' : ''}${stem}${given || `.${ofType}`}`;
}
