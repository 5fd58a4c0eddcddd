import { count, toast, toastError } from '../../../renderer/ui/index.ts';
import type { ManualEdit } from '../../../shared/library/edits.ts';
import type { LibrarySettings } from '../../../shared/library/settings.ts';
import type { OpenPage } from '../../../shared/library/tabs.ts';
import { changedAnything } from '../../../shared/library/undo.ts';
import { showTab } from '../show-tab.ts';
import { ask, tell } from '../worker.ts';
import { readWorld } from './store.ts';

const MAX_NAMED = 40;

export function quote(title: string): string {
  return `“${title.length > MAX_NAMED ? `${title.slice(0, MAX_NAMED).toWellFormed()}…` : title}”`;
}

/** Makes a change by hand, and offers to undo it. */
export function edit(change: ManualEdit, done: string): void {
  ask('library_edit', change).then((made) => {
    if (changedAnything(made)) toast(done, () => tell('library_undo', made));
  }, toastError);
}

export function closePages(pages: OpenPage[], isBulk: boolean): void {
  const tabs = pages.flatMap(({ key, tabs: copies }) => copies.map(({ id }) => ({ id, key })));
  ask('library_close_tabs', { tabs, isBulk }).then((closed) => {
    toast(`Closed ${count(closed.length, 'tab')}`, () => tell('library_open_tabs', { tabs: closed }));
  }, toastError);
}

export function openUrls(urls: string[], active: boolean): void {
  ask('library_open_tabs', { tabs: urls.map((url) => ({ url })), active }).then(({ opened, blocked }) => {
    if (blocked > 0) {
      const remedy = 'For local files, turn on “Allow access to file URLs” in the extension’s details.';
      toastError(`The browser blocked ${count(blocked, 'page')}. ${remedy}`);
    }
    if (active || opened.length === 0) return;
    toast(`Opened ${count(opened.length, 'tab')}`, () => tell('library_close_tabs', { tabs: opened, isBulk: true }));
  }, toastError);
}

export function focusPage({ tabs: [tab] }: OpenPage): void {
  if (tab) showTab(tab.id);
}

export async function changeSettings(changed: Partial<LibrarySettings>): Promise<void> {
  await ask('library_settings', changed);
  await readWorld(['rules']);
}
