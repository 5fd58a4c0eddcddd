import { ReadingMemory } from '../../../shared/consent/carry.ts';
import { siteOf } from '../../../shared/consent/registrable.ts';
import type { Command } from '../../../shared/commands/define.ts';
import type { Agent } from '../agents.ts';
import type { Store } from '../store/store.ts';

export interface Carried {
  url: string;
  reason: string;
  text: string;
}

/** Knows what each agent has read, and which sites are in the browser's history only because of an agent. */
export class CarryWatch {
  readonly #store: Store;
  readonly #memories = new WeakMap<Agent, ReadingMemory>();
  readonly #reachedAt: Map<string, number>;

  constructor(store: Store) {
    this.#store = store;
    const rows = store.all<{ site: string; first_at: number }>('SELECT * FROM agent_sites');
    this.#reachedAt = new Map(rows.map((row) => [row.site, row.first_at]));
  }

  remember(agent: Agent, url: string, text: string): void {
    this.#memoryOf(agent).remember(url, text);
  }

  /** What the command would hand to a site, should that site turn out to be new to the person. */
  suspicions(agent: Agent, command: Command, input: Record<string, unknown>, tabUrl: string | undefined): Carried[] {
    const memory = this.#memoryOf(agent);
    const texts = command.types?.(input) ?? [];
    const found = (command.visits?.(input) ?? []).map((url) => ({
      url,
      text: url,
      reason: memory.carries(url, { url }),
    }));
    if (tabUrl && texts.length > 0) {
      found.push({ url: tabUrl, text: texts.join('\n'), reason: memory.carries(tabUrl, { texts }) });
    }
    return found.filter((each): each is Carried => each.reason !== undefined);
  }

  /** An agent must not be able to make a site familiar by opening it first. */
  noteReached(url: string, at: number): void {
    const site = siteOf(url);
    if (!site || this.#reachedAt.has(site)) return;
    this.#reachedAt.set(site, at);
    void this.#store.commitEventually(() =>
      this.#store.run('INSERT OR IGNORE INTO agent_sites VALUES (?, ?)', site, at),
    );
  }

  isFamiliar(url: string, firstVisitAt: number | undefined): boolean {
    return firstVisitAt !== undefined && firstVisitAt < (this.#reachedAt.get(siteOf(url)) ?? Infinity);
  }

  #memoryOf(agent: Agent): ReadingMemory {
    let memory = this.#memories.get(agent);
    if (!memory) this.#memories.set(agent, (memory = new ReadingMemory()));
    return memory;
  }
}
