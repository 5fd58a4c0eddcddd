import { addressOf } from '../mirror.ts';
import { editByHand, finishInterruptedEdit } from './editor.ts';
import { destinationOf } from './menu.ts';
import { relayChats } from './panel.ts';
import { findLibrary } from './root.ts';
import { snapshotIfDue } from './snapshots.ts';
import { inTurn } from './storage.ts';
import { watchClosingTabs } from './tabs.ts';
import { refreshSoon, tellHubStatus } from './upkeep.ts';

const SNAPSHOT_ALARM = 'library-snapshot';
const CHECK_MINUTES = 15;

/** Some browsers, as on Android, have no bookmarks or no context menus. */
export function startLibrary(): void {
  if (!chrome.bookmarks) return;
  void inTurn(finishInterruptedEdit).finally(() => void tellHubStatus());
  relayChats();
  watchClosingTabs();

  const { onCreated, onRemoved, onChanged, onMoved, onChildrenReordered } = chrome.bookmarks;
  for (const event of [
    onCreated,
    onRemoved,
    onChanged,
    onMoved,
    onChildrenReordered,
    chrome.runtime.onInstalled,
    chrome.runtime.onStartup,
  ]) {
    event.addListener(refreshSoon);
  }
  chrome.contextMenus?.onClicked.addListener(({ menuItemId }, tab) => {
    if (!tab) return;
    const pages = [{ url: addressOf(tab), title: tab.title ?? '' }];
    void inTurn(() => editByHand({ kind: 'file', pages, to: destinationOf(menuItemId) }));
  });

  chrome.alarms.onAlarm.addListener(({ name }) => {
    if (name === SNAPSHOT_ALARM) void inTurn(async () => snapshotIfDue(await findLibrary()));
  });
  // Making it anew at each start of the worker would put it off for ever.
  void chrome.alarms.get(SNAPSHOT_ALARM).then(async (alarm) => {
    if (!alarm) await chrome.alarms.create(SNAPSHOT_ALARM, { periodInMinutes: CHECK_MINUTES });
  });
}
