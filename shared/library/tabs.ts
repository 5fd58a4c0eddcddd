import { isFileable, urlKey, type Page } from './tree.ts';

/** How the title starts of the tab group that holds an agent's tabs. */
export const AGENT_GROUP = 'Pillion: ';

/** The fields of a browser's tab that matter here. */
interface BrowserTab {
  id?: number;
  windowId: number;
  url?: string;
  pendingUrl?: string;
  title?: string;
  pinned: boolean;
  incognito: boolean;
  groupId?: number;
  openerTabId?: number;
}

/** A page that is open in one tab or more. */
export interface OpenPage extends Page {
  key: string;
  tabs: { id: number; windowId: number; pinned: boolean }[];
  openerId?: number;
  group?: { id: number; title: string };
}

export function openPages(
  tabs: BrowserTab[],
  groups: { id: number; title?: string }[],
  only: { localFiles: boolean; windowId?: number },
): OpenPage[] {
  // An agent's group says who opened a tab, not what it is about.
  const bySubject = groups.filter(({ title }) => !title?.startsWith(AGENT_GROUP));
  const groupsById = new Map(bySubject.map(({ id, title = '' }) => [id, { id, title }]));
  const pages = new Map<string, OpenPage>();
  for (const { id, windowId, pinned, incognito, title, groupId = -1, openerTabId, ...tab } of tabs) {
    const url = tab.url || tab.pendingUrl || '';
    if (id === undefined || incognito || !isFileable(url) || (only.windowId ?? windowId) !== windowId) continue;
    if (!only.localFiles && url.startsWith('file:')) continue;
    const key = urlKey(url);
    const page = pages.get(key) ?? { key, url, title: title || key, tabs: [] };
    page.tabs.push({ id, windowId, pinned });
    page.openerId ??= openerTabId;
    page.group ??= groupsById.get(groupId);
    pages.set(key, page);
  }
  return [...pages.values()];
}
