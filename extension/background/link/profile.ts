import { COMMAND_NAMES, commandNamed, revisionOf } from '../../../shared/commands/catalogue.ts';
import type { Capability } from '../../../shared/commands/define.ts';
import type { DeviceProfile } from '../../../shared/protocol/handshake.ts';

const PROBE_MS = 3000;

/** On Android some APIs exist but do nothing, so each is tried with a harmless call. */
const PROBES: Record<Capability, () => Promise<unknown>> = {
  tabs: () => chrome.tabs.query({ active: true }),
  scripting: () => chrome.scripting.getRegisteredContentScripts(),
  debugger: () => chrome.debugger.getTargets(),
  tabGroups: () => chrome.tabGroups.query({}),
  bookmarks: () => chrome.bookmarks.getRecent(1),
  history: () => chrome.history.search({ text: '', maxResults: 1 }),
  downloads: () => chrome.downloads.search({ limit: 1 }),
  cookies: () => chrome.cookies.getAllCookieStores(),
  sessions: () => chrome.sessions.getRecentlyClosed({ maxResults: 1 }),
  topSites: () => chrome.topSites.get(),
  readingList: () => chrome.readingList.query({ title: 'Pillion' }),
  // It has no harmless call.
  pageCapture: async () => chrome.pageCapture.saveAsMHTML.name,
  // Never getLayout(): it crashes Edge on Android.
  sidePanel: () => chrome.sidePanel.getPanelBehavior(),
};

async function works(probe: () => Promise<unknown>): Promise<boolean> {
  const silence = new Promise((resolve) => setTimeout(resolve, PROBE_MS));
  return (await Promise.race([Promise.try(probe).catch(() => undefined), silence])) !== undefined;
}

const found = new Set<string>();

/** What has once worked is not probed again, and what has not gets another chance at each connection. */
async function probeCapabilities(): Promise<string[]> {
  await Promise.all(
    Object.entries(PROBES).map(async ([name, probe]) => found.has(name) || ((await works(probe)) && found.add(name))),
  );
  return [...found].sort();
}

/** Session storage lasts exactly as long as the browser's tab ids do. */
export const browserSession: Promise<string> = chrome.storage.session
  .get<{ session?: string }>('session')
  .then(async (stored) => {
    const session = stored.session ?? crypto.randomUUID();
    await chrome.storage.session.set({ session });
    return session;
  });

function describeBrowser(): { browser: string; platform: string } {
  type Hints = { brands: { brand: string }[]; platform: string };
  const { brands, platform } = (navigator as Navigator & { userAgentData: Hints }).userAgentData;
  const brand = brands.map((each) => each.brand).find((name) => name !== 'Chromium' && !/not.a.brand/i.test(name));
  return { browser: brand?.replace(/^(Microsoft|Google) /, '') ?? 'Chromium', platform };
}

export async function deviceProfile(): Promise<DeviceProfile> {
  const onDevice = COMMAND_NAMES.filter((name) => commandNamed(name).runs === 'device');
  return {
    ...describeBrowser(),
    build: BUILD_STAMP,
    session: await browserSession,
    capabilities: await probeCapabilities(),
    revisions: Object.fromEntries(onDevice.map((name) => [name, revisionOf(name)])),
  };
}
