import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { actionFacts, type ActionFacts } from './facts.ts';

export function sha256Hex(text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text)));
}

/** What an approval binds to. Parsing puts the keys in the schema's order, so both ends hash the same text. */
export function digestOf(facts: ActionFacts): string {
  const parsed = actionFacts.parse(facts);
  // Classes change with hover and focus, which alters nothing that the person was shown.
  return sha256Hex(JSON.stringify({ ...parsed, control: { ...parsed.control, hints: undefined } }));
}
