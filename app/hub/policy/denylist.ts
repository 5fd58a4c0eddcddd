import { EventEmitter } from 'node:events';
import { DEFAULT_DENYLIST } from '../../../shared/consent/denylist.ts';
import { hostOf, parseSiteList, SiteSet } from '../../../shared/consent/sites.ts';
import type { DenyCategoryView } from '../../../shared/console/views.ts';
import { Failure } from '../../../shared/failure.ts';
import type { AuditLog } from '../audit/log.ts';
import type { Changes } from '../changes.ts';
import type { Store } from '../store/store.ts';

/** Only the person's edits are stored, so that a later release's additions to the list reach them. */
interface Edits {
  enabled?: boolean;
  added: string[];
  removed: string[];
}

interface Update {
  category: string;
  enabled?: boolean;
  add?: string;
  remove?: string;
}

export class Denylist extends EventEmitter<{ change: [] }> {
  /** Every site of every category that is on. */
  sites: string[] = [];
  set = new SiteSet([]);
  #edits: Record<string, Edits>;
  readonly #deps: { store: Store; audit: AuditLog; changes: Changes };

  constructor(deps: { store: Store; audit: AuditLog; changes: Changes }) {
    super();
    this.#deps = deps;
    this.#edits = deps.store.read('denylist') ?? {};
    this.#rebuild();
  }

  categories(): DenyCategoryView[] {
    return Object.entries(DEFAULT_DENYLIST).map(([id, { label, enabled, sites }]) => {
      const edits = this.#edits[id];
      const kept = new Set([...sites, ...(edits?.added ?? [])]).difference(new Set(edits?.removed));
      return { id, label, enabled: edits?.enabled ?? enabled, sites: [...kept].sort() };
    });
  }

  /** The ids of the categories that deny a URL. */
  categoriesOf(url: string): string[] {
    const host = hostOf(url);
    const denies = ({ enabled, sites }: DenyCategoryView): boolean => enabled && !!new SiteSet(sites).match(host);
    return this.categories()
      .filter(denies)
      .map(({ id }) => id);
  }

  update({ category, enabled, add = '', remove = '' }: Update): void {
    if (!Object.hasOwn(DEFAULT_DENYLIST, category)) {
      throw new Failure('no_such_category', `Choose a category from: ${Object.keys(DEFAULT_DENYLIST).join(', ')}.`);
    }
    const { store, audit, changes } = this.#deps;
    const [adding, removing] = [new Set(parseSiteList(add)), new Set(parseSiteList(remove))];
    const before = this.#edits[category];
    const edits = {
      ...this.#edits,
      [category]: {
        enabled: enabled ?? before?.enabled,
        added: [...new Set(before?.added).union(adding).difference(removing)],
        removed: [...new Set(before?.removed).difference(adding).union(removing)],
      },
    };
    const detail = { category, enabled, added: [...adding].join(' '), removed: [...removing].join(' ') };
    const changed = [
      enabled !== undefined && `turned "${category}" ${enabled ? 'on' : 'off'}`,
      detail.added && `added ${detail.added}`,
      detail.removed && `removed ${detail.removed}`,
    ];
    const summary = `Changed the denylist: ${changed.filter(Boolean).join(', ')}`;
    audit.recordChange({ summary, detail }, () => store.write('denylist', edits));
    this.#edits = edits;
    this.#rebuild();
    changes.announce('policy');
    changes.announce('tabs');
    this.emit('change');
  }

  #rebuild(): void {
    this.sites = this.categories().flatMap(({ enabled, sites }) => (enabled ? sites : []));
    this.set = new SiteSet(this.sites);
  }
}
