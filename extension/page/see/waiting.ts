import { Failure } from '../../../shared/failure.ts';
import type { Condition } from '../../../shared/page/see.ts';
import { folded } from '../../../shared/page/wording.ts';
import { describe } from '../core/refs.ts';
import { isSeen } from '../core/seen.ts';
import { matchTarget } from '../core/targets.ts';
import { watchChanges, type ChangeWatch } from './changes.ts';
import { matchLine, searchable } from './find.ts';
import { snapshot } from './snapshot.ts';
import { Walk } from './walk.ts';
import { Writer } from './writer.ts';

/** A worker that died in mid-wait never ends its watch. */
const MOST_WATCHES = 4;

const watches = new Map<string, { changes: ChangeWatch; mutated: PromiseWithResolvers<void> }>();

/** The first line that holds the text, or completes it. */
function lineWith(text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  const wanted = folded(text);
  let recent = '';
  let found: string | undefined;
  const writer: Writer = new Writer({
    budget: Infinity,
    filter(line, written) {
      recent = `${recent.slice(-wanted.length)} ${searchable(line)}`;
      if (!recent.includes(wanted)) return undefined;
      found = matchLine(line, written, wanted);
      writer.stopped = true;
      return found;
    },
  });
  new Walk(writer, { dialect: snapshot }).run({ root: document.documentElement });
  return found;
}

function seenTarget(target: string | undefined): string | undefined {
  const element = target === undefined ? undefined : matchTarget(target).find(isSeen);
  return element && describe(element);
}

export function check(watch: string, { text, textGone, target }: Condition): Condition {
  if (!document.documentElement) throw new Failure('page_changed', 'The page has not started to load.');
  const known = watches.get(watch);
  if (known) known.mutated = Promise.withResolvers();
  else {
    const changes = watchChanges(undefined, () => watches.get(watch)?.mutated.resolve());
    watches.set(watch, { changes, mutated: Promise.withResolvers() });
    for (const old of watches.keys()) if (watches.size > MOST_WATCHES) endWatch(old, false);
  }
  return { text: lineWith(text), textGone: lineWith(textGone), target: seenTarget(target) };
}

/** Resolves once the page has changed since the last check. */
export async function nextMutation(watch: string): Promise<void> {
  await watches.get(watch)?.mutated.promise;
}

export function endWatch(watch: string, report: boolean): string {
  const changes = watches.get(watch)?.changes;
  watches.delete(watch);
  const text = report ? changes?.report() : undefined;
  changes?.stop();
  return text ?? '';
}
