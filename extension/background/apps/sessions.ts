import { onHalt } from '../halt.ts';
import { sendToPage, type Page } from './runtime.ts';

const PREFIX = 'app:';

/** Kept by the browser, so that a restarted worker still knows that a reload has ended a session. */
export async function wasConnected(tabId: number): Promise<boolean> {
  return PREFIX + tabId in (await chrome.storage.session.get(PREFIX + tabId));
}

export function setConnected({ tabId, documentId }: Page, connected: boolean): void {
  const key = PREFIX + tabId;
  void (connected ? chrome.storage.session.set({ [key]: { tabId, documentId } }) : chrome.storage.session.remove(key));
}

/** Stop also ends the calls that wait for an agent's answer, which no command is following. */
async function disconnectAll(): Promise<void> {
  const { session } = chrome.storage;
  const keys = (await session.getKeys()).filter((key) => key.startsWith(PREFIX));
  const request = JSON.stringify({ op: 'disconnect', input: { reason: 'The person stopped the agent' } });
  const pages = Object.values(await session.get<Record<string, Page>>(keys));
  await Promise.allSettled([session.remove(keys), ...pages.map((page) => sendToPage(page, request))]);
}

chrome.tabs.onRemoved.addListener((tabId) => void chrome.storage.session.remove(PREFIX + tabId));
onHalt(() => void disconnectAll());
