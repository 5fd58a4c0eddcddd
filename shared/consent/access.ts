import { addressProblem } from './address.ts';
import { hostOf, SiteSet } from './sites.ts';

interface AccessRules {
  hubAddresses: string[];
  denied: SiteSet;
  /** An absent list means all sites. */
  readSites?: string[];
  changeSites?: string[];
}

/** The address rules, the denylist and one agent's sites, in that order. The hub and the extension both apply it. */
export class SiteAccess {
  readonly #rules: AccessRules;
  readonly #readable: SiteSet | undefined;
  readonly #changeable: SiteSet | undefined;

  constructor(rules: AccessRules) {
    this.#rules = rules;
    this.#readable = rules.readSites && new SiteSet(rules.readSites);
    this.#changeable = rules.changeSites && new SiteSet(rules.changeSites);
  }

  refusal(url: string, access: 'read' | 'change'): 'scheme' | 'hub' | 'denied' | 'scope' | undefined {
    if (url === 'about:blank') return undefined;
    const problem = addressProblem(url, this.#rules.hubAddresses);
    if (problem) return problem;
    const host = hostOf(url);
    if (this.#rules.denied.match(host)) return 'denied';
    const needed = access === 'change' ? [this.#readable, this.#changeable] : [this.#readable];
    return needed.some((sites) => sites && !sites.match(host)) ? 'scope' : undefined;
  }
}
