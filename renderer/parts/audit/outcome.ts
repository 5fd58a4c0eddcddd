import type { AuditEvent } from '../../../shared/console/audit.ts';
import type { Tone } from '../../ui/index.ts';

const TONES = new Map<string, Tone>([
  ['allowed', 'neutral'],
  ['ok', 'good'],
  ['approved', 'good'],
  ['granted', 'good'],
  ['asked', 'warn'],
  ['needs_approval', 'warn'],
  ['queued', 'warn'],
]);

/** A row's outcome, or its kind when it has none, as a word and a colour. */
export function outcomeOf({ kind, outcome }: AuditEvent): { word: string; tone: Tone } {
  if (!outcome) return { word: kind, tone: kind === 'effect' ? 'neutral' : 'accent' };
  return { word: outcome.replaceAll('_', ' '), tone: TONES.get(outcome) ?? 'bad' };
}

/** The rows that take a command from its request to its end. */
export function isOfCommand({ kind }: AuditEvent): boolean {
  return kind === 'request' || kind === 'approval' || kind === 'result';
}
