import { redactUrlsIn } from './text.ts';
import { redactUrl, withoutPairingCodes } from './urls.ts';

interface FilterOptions {
  visible(url: string): boolean;
  /** An approved script's or fetch's text stays as it is, apart from pairing codes. */
  unmasked: boolean;
}

const URL_KEYS = new Set(['url', 'finalUrl', 'referrer']);
const HIDDEN = Symbol('hidden');

/**
 * What a model may see of a command's output. An object that names a URL which is not visible is left out of its
 * parent, at any depth; if it is the output itself, the result is undefined.
 */
export function filterOutput(output: unknown, options: FilterOptions): unknown {
  const filtered = filter(output, options);
  return filtered === HIDDEN ? undefined : filtered;
}

function filter(value: unknown, options: FilterOptions): unknown {
  if (typeof value === 'string') return options.unmasked ? withoutPairingCodes(value) : redactUrlsIn(value);
  if (Array.isArray(value)) return value.map((item) => filter(item, options)).filter((item) => item !== HIDDEN);
  if (typeof value !== 'object' || value === null) return value;
  const kept: [string, unknown][] = [];
  for (const [key, field] of Object.entries(value)) {
    const isUrl = URL_KEYS.has(key) && typeof field === 'string';
    // A download with no referrer has an empty one.
    if (isUrl && (field || key === 'url') && !options.visible(field)) return HIDDEN;
    const filtered = isUrl ? redactUrl(field) : filter(field, options);
    if (filtered !== HIDDEN) kept.push([withoutPairingCodes(key), filtered]);
  }
  return Object.fromEntries(kept);
}
