import type { Archive } from '../../../../shared/archive/records.ts';
import { SiteAccess } from '../../../../shared/consent/access.ts';
import { SiteSet } from '../../../../shared/consent/sites.ts';

/** Who reads, and the policy in force for them, as data that can go to the worker. */
export interface Viewer {
  /** Absent for the person, who reads every archive. */
  agentId?: string;
  devices?: string[];
  hubAddresses: string[];
  denied: string[];
  readSites?: string[];
  /** Their scope leaves out history, bookmarks and other browser data. */
  withoutData?: boolean;
}

export function mayOpen({ agentId, devices }: Viewer, archive: Archive): boolean {
  const isTheirs = agentId === undefined || agentId === archive.ownerId || archive.shared;
  return isTheirs && (devices?.includes(archive.deviceId) ?? true);
}

/** Tests addresses separated by spaces. A page's text is one with its frames', so one refused frame hides it all. */
export function sightOf(viewer: Viewer): (origins: string) => boolean {
  const access = new SiteAccess({ ...viewer, denied: new SiteSet(viewer.denied) });
  const known = new Map<string, boolean>();
  return (origins) => {
    const sees = known.get(origins) ?? origins.split(' ').every((origin) => !access.refusal(origin, 'read'));
    known.set(origins, sees);
    return sees;
  };
}
