import { isPrivateHost } from '../consent/private-host.ts';
import { hostOf, parseSiteList, SiteSet } from '../consent/sites.ts';

/** The entry that stands for local files. */
const LOCAL_FILES = 'file';
const LOCAL_FILES_ENTRY = /(?<=^|[\s,;])file(?::\S*)?(?=$|[\s,;])/gi;

export interface PrivacyRules {
  /** The person's excluded sites and the hub's denylist, each with its subdomains. */
  excluded: readonly string[];
  keepPrivate: boolean;
  redact: boolean;
  /** Addresses skipped in this conversation. */
  skipped?: readonly string[];
}

export type KeptBackReason = 'excluded' | 'private' | 'skipped';
export type KeptBack = (url: string) => KeptBackReason | undefined;

/** Reads the excluded sites as people type or paste them. Throws a `Failure` that names a bad entry. */
export function parseExcludedSites(text: string): string[] {
  const sites = text.replace(LOCAL_FILES_ENTRY, '');
  return [...(sites === text ? [] : [LOCAL_FILES]), ...parseSiteList(sites.replace(/\b[a-z]+:\/\//gi, 'http://'))];
}

/** Tells why a model may not see an address, by the first rule that matches. */
export function keptBackBy({ excluded, keepPrivate, skipped }: PrivacyRules): KeptBack {
  const sites = new SiteSet(excluded.filter((site) => site !== LOCAL_FILES));
  const excludesFiles = excluded.includes(LOCAL_FILES);
  const skips = new Set(skipped);
  return (url) => {
    if (/^file:/i.test(url)) {
      if (excludesFiles) return 'excluded';
    } else {
      const host = hostOf(url);
      if (!host || sites.match(host)) return 'excluded';
      if (keepPrivate && isPrivateHost(host)) return 'private';
    }
    return skips.has(url) ? 'skipped' : undefined;
  };
}
