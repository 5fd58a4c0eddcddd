import type { Effect } from '../../../shared/commands/results.ts';
import type { Category } from '../../../shared/consent/categories.ts';
import { TIMES } from '../../../shared/limits.ts';
import type { Agent } from '../agents.ts';
import type { Changes } from '../changes.ts';

const FORGET_AFTER_MS = 60 * 60_000;
const FLOW_MS = 10 * 60_000;
const MAX_LATE_EFFECTS = 20;

/** One connection of one agent. Two stdio bridges with the same token are two holders. */
export interface Holder {
  agent: Agent;
  session: string;
}

interface Use {
  holder: Holder;
  /** When agents began to work in this tab. */
  since: number;
  usedAt: number;
  leased: boolean;
  /** When a step last led towards each risky category. */
  flow?: Map<Category, number>;
  late?: Effect[];
}

export function tabKey(deviceId: string, tabNumber: number): string {
  return `${deviceId}/${tabNumber}`;
}

export function sameHolder(a: Holder, b: Holder): boolean {
  return a.agent.id === b.agent.id && a.session === b.session;
}

/** Who works in which tab, and what their recent actions there led to. */
export class TabUse {
  readonly #uses = new Map<string, Use>();
  readonly #changes: Changes;

  constructor(changes: Changes) {
    this.#changes = changes;
  }

  lease(key: string): Pick<Use, 'holder' | 'since' | 'usedAt'> | undefined {
    const use = this.#uses.get(key);
    return use?.leased && Date.now() - use.usedAt < TIMES.lease ? use : undefined;
  }

  /** True after the lease has lapsed too: a sign-in can take longer than that. */
  wasLastUsedBy(key: string, agent: Agent): boolean {
    return this.#uses.get(key)?.holder.agent.id === agent.id;
  }

  take(key: string, holder: Holder): void {
    if (!this.lease(key)) this.#changes.announce('tabs');
    const before = this.#uses.get(key);
    const late = before?.holder.agent.id === holder.agent.id ? before.late : undefined;
    this.#uses.set(key, {
      holder,
      since: before?.since ?? Date.now(),
      usedAt: Date.now(),
      leased: true,
      flow: before?.flow,
      late,
    });
  }

  /** A read keeps its holder's lease alive, but takes none. */
  touch(key: string, holder: Holder): void {
    const lease = this.lease(key);
    if (lease && sameHolder(lease.holder, holder)) lease.usedAt = Date.now();
  }

  release(matches: (key: string, holder: Holder) => boolean): void {
    for (const [key, use] of this.#uses) if (matches(key, use.holder)) use.leased = false;
    this.#changes.announce('tabs');
  }

  flow(key: string): Category[] {
    const steps = [...(this.#uses.get(key)?.flow ?? [])];
    return steps.filter(([, at]) => Date.now() - at < FLOW_MS).map(([category]) => category);
  }

  noteFlow(key: string, category: Category): void {
    const use = this.#uses.get(key);
    if (use) (use.flow ??= new Map()).set(category, Date.now());
  }

  /** The flow has reached the step that it led to. */
  endFlow(key: string, category: Category): void {
    this.#uses.get(key)?.flow?.delete(category);
  }

  addLate(key: string, effects: Effect[]): void {
    const use = this.#uses.get(key);
    if (use) use.late = [...(use.late ?? []), ...effects].slice(-MAX_LATE_EFFECTS);
  }

  takeLate(key: string, agent: Agent): Effect[] {
    const use = this.#uses.get(key);
    return (use?.holder.agent.id === agent.id && use.late?.splice(0)) || [];
  }

  sweep(): void {
    const now = Date.now();
    // Unlike a loop over its entries, this makes no garbage.
    this.#uses.forEach((use, key) => {
      if (use.leased && now - use.usedAt >= TIMES.lease) {
        use.leased = false;
        this.#changes.announce('tabs');
      }
      if (now - use.usedAt > FORGET_AFTER_MS) this.#uses.delete(key);
    });
  }
}
