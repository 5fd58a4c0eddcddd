import { toFailureData } from '../../../shared/failure.ts';
import { fingerprintOf, hubStamp, parsePairingUrl, type PairingLink } from '../../../shared/protocol/handshake.ts';
import { panelState, showInPanel } from '../panel-state.ts';
import { dial } from './dial.ts';
import { adopt, isConnected, pairedHub } from './link.ts';

const tried = new Set<string>();
let turn = Promise.resolve();

async function stampedKey(): Promise<string | undefined> {
  const response = await fetch(chrome.runtime.getURL('hub.json')).catch(() => undefined);
  return response && hubStamp.parse(await response.json()).key;
}

/** When Chromium loads an extension that has `webRequest`, a navigation that has only just begun can stall for good. */
async function restartStalledTabs({ code }: PairingLink): Promise<void> {
  for (const { id, url, pendingUrl = '' } of await chrome.tabs.query({})) {
    if (!url && parsePairingUrl(pendingUrl)?.code === code) await chrome.tabs.update(id, { url: pendingUrl });
  }
}

async function pair(link: PairingLink): Promise<void> {
  try {
    const dialled = await dial(link);
    void chrome.storage.local.set({ hub: { key: dialled.hubKey, addresses: [link.address] } });
    adopt(dialled, link.address);
    await restartStalledTabs(link);
  } catch (error) {
    tried.delete(link.code);
    if (!isConnected()) showInPanel({ link: 'refused', problem: toFailureData(error).message });
  }
}

/** Any page can open a link that looks like ours. Only a hub whose key we already hold is trusted unasked. */
async function consider(link: PairingLink): Promise<void> {
  // A hub that has started afresh has a new key, and has stamped the folder that we were loaded from with it.
  const trusted = [(await pairedHub())?.key, await stampedKey()].flatMap((key) => (key ? [fingerprintOf(key)] : []));
  if (trusted.includes(link.fingerprint)) return isConnected() ? undefined : pair(link);
  if (trusted.length > 0) {
    const problem =
      'A pairing link for another hub is open. To use it, forget this hub, and load the extension that the other serves.';
    return isConnected() ? undefined : showInPanel({ problem });
  }
  const isAsking = panelState().link === 'trust';
  if (isAsking) return;
  await chrome.storage.session.set({ offered: link });
  showInPanel({ link: 'trust', address: link.address, fingerprint: link.fingerprint });
  await chrome.tabs.create({ url: chrome.runtime.getURL('popup.html') });
}

function notice(url: string | undefined): void {
  const link = parsePairingUrl(url ?? '');
  if (!link || tried.has(link.code)) return;
  tried.add(link.code);
  turn = turn.then(() => consider(link)).catch((error: unknown) => console.error('Pairing failed', error));
}

export async function answerTrust(trust: boolean): Promise<void> {
  const { offered } = await chrome.storage.session.get<{ offered?: PairingLink }>('offered');
  await chrome.storage.session.remove('offered');
  if (trust && offered) await pair(offered);
  else showInPanel({ link: 'unpaired' });
}

/** The link may have been open since before the extension was installed. */
export async function findPairingTabs(): Promise<void> {
  tried.clear();
  for (const tab of await chrome.tabs.query({})) notice(tab.pendingUrl ?? tab.url);
}

export async function watchForPairing(): Promise<void> {
  chrome.tabs.onUpdated.addListener((_id, change, tab) => (change.url || change.status) && notice(tab.url));
  const { offered } = await chrome.storage.session.get<{ offered?: PairingLink }>('offered');
  if (offered) showInPanel({ link: 'trust', address: offered.address, fingerprint: offered.fingerprint });
  else if (!(await pairedHub())) showInPanel({ link: 'unpaired' });
  await findPairingTabs();
}
