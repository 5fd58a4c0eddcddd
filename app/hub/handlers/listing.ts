import { Failure } from '../../../shared/failure.ts';
import { redactUrl } from '../../../shared/privacy/urls.ts';
import type { TabState } from '../../../shared/protocol/frames.ts';
import type { MirroredTab } from '../devices/mirror.ts';
import type { HubHandlers } from '../dispatch/hub-jobs.ts';
import { holderName } from '../policy/policy.ts';
import { tabKey } from '../policy/tab-use.ts';
import type { Services } from '../services.ts';

const TABS_PER_PAGE = 80;

function hasWords(words: string[], { title }: TabState, url: string): boolean {
  const text = `${title} ${url}`.toLowerCase();
  return words.every((word) => text.includes(word));
}

/** A match must hold in what the agent would be shown, or a token in a URL could be guessed piece by piece. */
function matching(tabs: MirroredTab[], words: string[]): MirroredTab[] {
  if (words.length === 0) return tabs;
  return tabs.filter(({ state }) => hasWords(words, state, state.url) && hasWords(words, state, redactUrl(state.url)));
}

export function listingHandlers({ policy, tabUse }: Services): HubHandlers<'browser_devices' | 'browser_tabs'> {
  return {
    browser_devices: (_input, { agent }) => ({
      devices: policy.devicesOf(agent).map((device) => {
        const { name, profile, lastSeenAt, paused, noBanner } = device.record;
        const { browser, platform, capabilities } = profile;
        const trustedInput = capabilities.includes('debugger') && !noBanner;
        return {
          name,
          tier: device.tier,
          browser,
          platform,
          tabs: policy.tabsOf(agent, device).length,
          lastSeenAt,
          paused,
          trustedInput,
        };
      }),
    }),

    browser_tabs: ({ device: name, query = '', cursor = '0' }, job) => {
      const { agent } = job;
      const all = policy.devicesOf(agent);
      const devices = name === undefined && all.length > 0 ? all : [policy.findDevice(agent, name)];
      if (!/^\d+$/.test(cursor))
        throw new Failure('invalid_cursor', 'That cursor is not from browser_tabs. Call it without one.');
      const words = query.toLowerCase().split(/\s+/).filter(Boolean);
      const matches = devices.flatMap((device) =>
        policy
          .tabsOf(agent, device, matching(device.mirror.list(), words))
          .map((tab) => ({ device, tab, viewing: device.isLive && device.mirror.isViewing(tab) })),
      );
      // The tab that the person is looking at is the likeliest to be meant, so no page boundary hides it.
      if (matches.length > TABS_PER_PAGE) matches.sort((a, b) => Number(b.viewing) - Number(a.viewing));
      const end = Number(cursor) + TABS_PER_PAGE;
      return {
        tabs: matches.slice(Number(cursor), end).map(({ device, tab, viewing }) => {
          const holder = tabUse.lease(tabKey(device.id, tab.number))?.holder;
          const { url, asleep } = tab.state;
          return {
            tab: device.handleOf(tab.number),
            title: tab.state.title,
            url,
            viewing,
            asleep,
            holder: holder && holderName(holder, job),
          };
        }),
        total: matches.length,
        offline: devices
          .filter(({ isLive }) => !isLive)
          .map(({ record }) => ({ device: record.name, lastSeenAt: record.lastSeenAt })),
        cursor: end < matches.length ? String(end) : undefined,
      };
    },
  };
}
