import type { OutputOf } from '../../../shared/commands/catalogue.ts';
import { roughly } from '../../../shared/duration.ts';
import { cursorLine, quoted, shortUrl, untrusted, type Formatted } from './parts.ts';

const MAX_LISTED_URL = 120;
const MAX_LISTED_TITLE = 80;

export function formatDevices({ devices }: OutputOf<'browser_devices'>): Formatted {
  const lines = devices.map(({ name, tier, browser, platform, tabs, lastSeenAt, paused, trustedInput }) =>
    [
      `${name} ${tier}: ${browser} on ${platform}`,
      `${tabs} ${tabs === 1 ? 'tab' : 'tabs'}`,
      ...(tier === 'live' ? [] : [`last seen ${roughly(Date.now() - lastSeenAt)} ago`]),
      ...(paused ? ['paused by the person'] : []),
      ...(trustedInput ? [] : ['synthetic input only']),
    ].join(', '),
  );
  return {
    lines: lines.length > 0 ? lines : ['No browser is paired that you may use. Ask the person to pair one in Pillion.'],
  };
}

export function formatTabs({ tabs, total, offline, cursor }: OutputOf<'browser_tabs'>): Formatted {
  const rows = tabs.map(({ tab, title, url, viewing, asleep, holder }) => {
    const marks = [viewing && 'viewing', asleep && 'asleep', holder && `held by ${holder}`].filter(Boolean).join(', ');
    return [tab, title && quoted(title, MAX_LISTED_TITLE), shortUrl(url, MAX_LISTED_URL), marks && `(${marks})`]
      .filter(Boolean)
      .join(' ');
  });
  return {
    lines: [
      ...(total === 0 ? ['No tabs.'] : total > tabs.length ? [`${tabs.length} of ${total} tabs`] : []),
      ...offline.map(
        ({ device, lastSeenAt }) => `${device} is offline; its list is ${roughly(Date.now() - lastSeenAt)} old.`,
      ),
      ...untrusted(rows.join('\n')),
      ...cursorLine(cursor),
    ],
  };
}
