import { TOOL_GROUPS, type ToolGroup } from '../commands/define.ts';
import type { Scope } from './scope.ts';
import { hostOf, parseSiteList, SiteSet } from './sites.ts';

interface Narrowing {
  /** Device ids. */
  devices?: string[];
  readSites?: string[];
  changeSites?: string[];
  /** The groups to keep. The core group always stays. */
  groups?: ToolGroup[];
  readOnly?: true;
}

/** What both the scope and the request allow. */
export function narrowScope(current: Scope, request: Narrowing): Scope {
  const { devices, groups } = request;
  const dropped = (Object.keys(TOOL_GROUPS) as ToolGroup[]).filter((group) => groups && !groups.includes(group));
  return {
    ...current,
    ...(devices && { devices: [...new Set(devices)].filter((id) => current.devices?.includes(id) ?? true) }),
    ...(request.readSites && { readSites: commonSites(current.readSites, request.readSites) }),
    ...(request.changeSites && { changeSites: commonSites(current.changeSites, request.changeSites) }),
    readOnly: current.readOnly || request.readOnly === true,
    groupsOff: [...new Set([...current.groupsOff, ...dropped])],
  };
}

function commonSites(current: string[] | undefined, requested: string[]): string[] {
  const wanted = parseSiteList(requested.join('\n'));
  return current ? [...new Set([...coveredBy(current, wanted), ...coveredBy(wanted, current)])] : wanted;
}

function coveredBy(cover: string[], sites: string[]): string[] {
  const set = new SiteSet(cover);
  return sites.filter((site) => set.match(hostOf(`http://${site}`)));
}
