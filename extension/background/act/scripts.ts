import { hostOf } from '../../../shared/consent/sites.ts';
import type { ActOps } from '../../../shared/page/act.ts';
import { pageCaller, type Caller } from '../pages/call.ts';
import type { Frame } from '../pages/frames.ts';
import { onLinkClosed } from '../pages/link.ts';
import { deniedSites, onRules } from '../rules.ts';

export const callAct = pageCaller<ActOps>();

const EARLY_SCRIPTS = [
  { id: 'sentinel', js: ['sentinel.js'], world: 'ISOLATED' },
  { id: 'probe', js: ['probe.js'], world: 'MAIN' },
] satisfies Partial<chrome.scripting.RegisteredContentScript>[];

/** The documents that are known to have the probe. */
const probed = new Set<string>();
let registering: Promise<void> = Promise.resolve();
let registeredFor: string | undefined;

onLinkClosed(({ documentId }) => probed.delete(documentId));

/** A page that was open before the scripts were registered gets the probe when an agent first acts in it. */
export async function ensureProbe(job: Caller, frame: Frame): Promise<void> {
  const { tabId, documentId } = frame;
  if (probed.has(documentId)) return;
  if (!(await callAct(job, frame, 'hasProbe', {}))) {
    const target = { tabId, documentIds: [documentId] };
    await chrome.scripting.executeScript({ target, files: ['probe.js'], world: 'MAIN', injectImmediately: true });
  }
  probed.add(documentId);
}

function patternsFor(site: string): string[] {
  // An IP address has no subdomains, and a pattern that gave it some would be refused.
  return /^[\d.]+$|^\[/.test(site) ? [`*://${site}/*`] : [`*://*.${site}/*`, `*://*.${site}./*`];
}

/** So that the person's typing is noticed in the tabs that were open already. */
async function postSentinels(): Promise<void> {
  for (const { id, url = '', frozen } of await chrome.tabs.query({ url: '*://*/*', discarded: false })) {
    if (id === undefined || frozen || deniedSites().match(hostOf(url))) continue;
    // Error pages and the browser's store take no scripts.
    chrome.scripting.executeScript({ target: { tabId: id }, files: ['sentinel.js'] }).catch(() => {});
  }
}

async function register(denied: string[]): Promise<void> {
  const scripts = EARLY_SCRIPTS.map((script) => ({
    ...script,
    matches: ['*://*/*'],
    excludeMatches: denied.flatMap((site) => patternsFor(site.replace(/\.$/, ''))),
    allFrames: true,
    matchOriginAsFallback: true,
    runAt: 'document_start' as const,
  }));
  const existing = await chrome.scripting.getRegisteredContentScripts({ ids: EARLY_SCRIPTS.map(({ id }) => id) });
  if (existing.length > 0) return chrome.scripting.updateContentScripts(scripts);
  await chrome.scripting.registerContentScripts(scripts);
  await postSentinels();
}

onRules(({ denied }) => {
  if (registeredFor === denied.join()) return;
  registeredFor = denied.join();
  registering = registering.then(() => register(denied)).catch(console.error);
});

/** A page that loads before this resolves would get the probe late. */
export function scriptsRegistered(): Promise<void> {
  return registering;
}
