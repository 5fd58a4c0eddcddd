import { costOf } from '../../../shared/page/cost.ts';
import { BUDGETS } from '../../../shared/page/see.ts';
import { shortened } from '../../../shared/page/wording.ts';
import { inOnePass } from '../core/pass.ts';
import { describe } from '../core/refs.ts';
import { isControl } from '../core/roles.ts';
import { drawsChild, isSeen } from '../core/seen.ts';
import { childrenOf, closest, contains, focusedElement, isElement, parentOf } from '../core/tree.ts';
import { takeBaseline, type Baseline } from './baseline.ts';
import { openModal } from './modal.ts';
import { snapshot } from './snapshot.ts';
import { findSuspects } from './suspects.ts';
import { noteTold, toldOf } from './told.ts';
import { Walk } from './walk.ts';
import { Writer } from './writer.ts';

const MOST_RECORDS = 20_000;
const MOST_UNITS = 400;
const GONE_BUDGET = 150;
const GONE_NODES = 3000;
const EVERYTHING = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };

export interface ChangeWatch {
  /** What changed since the watch began, in snapshot form; '' for nothing. */
  report(): string;
  stop(): void;
}

function outermost(nodes: Set<Node>): Node[] {
  return [...nodes].filter((node) => {
    const parent = parentOf(node);
    return !parent || !closest(parent, (outer) => nodes.has(outer));
  });
}

function inReadingOrder(a: Node, b: Node): number {
  const inDocument = (node: Node): Node => {
    const root = node.getRootNode();
    return root instanceof ShadowRoot ? inDocument(root.host) : node;
  };
  const [first, second] = a.getRootNode() === b.getRootNode() ? [a, b] : [inDocument(a), inDocument(b)];
  return first === second ? 0 : first.compareDocumentPosition(second) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

/** The lines that the agent was shown and that are no longer there. Text that it never saw may have been hidden text. */
function goneLines(lost: Node[], rewritten: Set<Node>): string[] {
  const lines: string[] = [];
  let room = GONE_NODES;
  const visit = (node: Node): void => {
    const line = toldOf(node);
    if (line !== undefined && !rewritten.has(node)) {
      const parent = parentOf(node);
      const holder = isElement(node) ? node : parent;
      if (!node.isConnected || !holder || !isSeen(holder) || (parent && !drawsChild(parent, node))) {
        lines.push(line);
        noteTold(node, undefined);
      }
    }
    for (const child of childrenOf(node)) if (room-- > 0) visit(child);
  };
  lost.forEach(visit);
  return lines;
}

function writeGone(lines: string[]): string[] {
  let room = GONE_BUDGET;
  const listed = lines
    .map((line) => shortened(line, 100))
    .filter((line) => room > 0 && (room -= costOf(line) + 1) > -50);
  const more = lines.length - listed.length;
  return lines.length === 0 ? [] : ['[Gone]', ...listed, ...(more > 0 ? [`[And ${more} more lines]`] : [])];
}

function describeChanges(records: MutationRecord[], baseline: Baseline, overflowed: boolean): string {
  const { fresh, touched, lost } = findSuspects(records, baseline);
  const units = outermost(fresh.union(touched));
  const modal = fresh.size > 0 ? openModal() : undefined;
  const holdsModal = (node: Node): number =>
    Number(modal !== undefined && (contains(node, modal) || contains(modal, node)));
  const chosen = (units.length > MOST_UNITS ? [...units.slice(0, MOST_UNITS - 20), ...units.slice(-20)] : units)
    .sort(inReadingOrder)
    .sort((a, b) => holdsModal(b) - holdsModal(a));
  const writer = new Writer({ budget: BUDGETS.changes - GONE_BUDGET });
  const walk = new Walk(writer, { dialect: snapshot });
  for (const root of chosen) {
    if (writer.stopped) break;
    writer.omitsTold = fresh.has(root) ? undefined : (node) => !closest(node, (outer) => fresh.has(outer));
    if (modal && modal !== root && contains(root, modal)) walk.run({ root: modal });
    walk.run({ root, omit: modal });
  }
  const { lines } = writer;
  if (writer.stopped || overflowed || units.length > MOST_UNITS)
    lines.push('[More changed. Take a snapshot to see it.]');
  // Text that gave way to other text needs no mention, nor does a line that was only built again.
  const replaced = new Set<Node>();
  for (const { target, removedNodes, addedNodes } of records) {
    if (addedNodes.length > 0 && target.textContent?.trim())
      for (const node of removedNodes) if (!isElement(node)) replaced.add(node);
  }
  const bare = (line: string): string => line.replace(/" (?:f\d+)?e\d+/g, '').replace(/^[\s#|-]+/, '');
  const present = new Set(lines.map(bare));
  const gone = writeGone(goneLines(outermost(lost), replaced).filter((line) => !present.has(bare(line))));
  const wasShown = (node: Node): boolean => isElement(node) && baseline.presence.get(node) === 'shown' && !isSeen(node);
  if (lines.length + gone.length === 0 && [...lost].some(wasShown)) return '[Something that you had not seen is gone]';
  return [...lines, ...gone].join('\n');
}

/** All that a key such as Tab changes. */
function focusMove(before: Element | undefined, target: Element | undefined): string {
  const now = focusedElement();
  if (!now || now === before || (target && (contains(target, now) || contains(now, target)))) return '';
  return isControl(now) && isSeen(now) ? `[Focus is on]\n${describe(now)}` : '';
}

/** Starts to note what changes. `near` is where changes are most likely; `onMutation` hears each batch. */
export function watchChanges(near?: Element, onMutation?: () => void): ChangeWatch {
  const baseline = inOnePass(() => takeBaseline(near));
  const focusedBefore = focusedElement();
  const records: MutationRecord[] = [];
  const keep = (batch: MutationRecord[]): void => {
    for (const record of batch.slice(0, MOST_RECORDS - records.length)) records.push(record);
  };
  const observer = new MutationObserver((batch) => {
    keep(batch);
    onMutation?.();
  });
  for (const root of [document, ...baseline.shadowRoots]) observer.observe(root, EVERYTHING);
  return {
    report() {
      keep(observer.takeRecords());
      return inOnePass(
        () => describeChanges(records, baseline, records.length === MOST_RECORDS) || focusMove(focusedBefore, near),
      );
    },
    stop: () => observer.disconnect(),
  };
}
