import { commandNamed } from '../../../shared/commands/catalogue.ts';
import type { Approval } from '../../../shared/consent/approval.ts';
import { CATEGORIES } from '../../../shared/consent/categories.ts';
import { describeAction } from '../../../shared/consent/describe.ts';
import { hostOf } from '../../../shared/consent/sites.ts';
import { newId } from '../ids.ts';
import type { Place } from '../policy/policy.ts';
import type { Gated, TicketRecord } from './ticket.ts';

const MAX_CARRIED_TEXT = 2000;

type Values = Approval['values'];

function valuesOf(record: TicketRecord, gated: Gated[]): Values {
  const fromPage = gated.flatMap(({ facts }): Values => {
    const own = facts?.value ? [{ label: facts.control.name || 'Value', value: facts.value }] : [];
    return [...(facts?.form?.values ?? []), ...own];
  });
  const carried = record.carried.map(({ url, text }) =>
    // Typed text is described and not shown: only the device could tell whether it is a password.
    text === url
      ? {
          label: 'Address',
          value:
            url.length > MAX_CARRIED_TEXT
              ? `${url.slice(0, MAX_CARRIED_TEXT)}… and ${url.length - MAX_CARRIED_TEXT} more characters`
              : url,
        }
      : { label: 'Text', value: `${text.length} characters` },
  );
  const all = [...(commandNamed(record.name).shows?.(record.input) ?? []), ...carried, ...fromPage];
  return [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
}

/** What the person is shown for one gated command. */
export function actionCard(
  record: TicketRecord,
  gated: [Gated, ...Gated[]],
  about: Place & { agent: string; picture?: string; lastsMs: number; mayRemember: boolean },
): Approval {
  const { device, tab } = about;
  const [{ facts, label, url, gate }] = gated;
  const always = gated.every((each) => CATEGORIES[each.gate.category].always);
  // A grant is for the one category and site that the card names.
  const isOneKind = gated.every((each) => each.gate.category === gate.category && hostOf(each.url) === hostOf(url));
  const now = Date.now();
  return {
    id: newId('q'),
    kind: 'action',
    agent: about.agent,
    device: device?.name,
    tab: tab && device?.handleOf(tab.number),
    tabId: tab?.state.id,
    site: hostOf(url) || undefined,
    action: facts && gated.length === 1 ? describeAction(facts) : record.action,
    reason: [...new Set(gated.map((each) => each.gate.reason))].join(' '),
    category: gate.category,
    pageWords: {
      target: label ?? (gated.flatMap((each) => each.facts?.control.name || []).join(', ') || undefined),
      around: facts?.dialog?.text || facts?.around || facts?.heading,
    },
    values: valuesOf(record, gated),
    files: record.uploads.map(({ path }) => path),
    picture: about.picture?.startsWith('data:image/') ? about.picture : undefined,
    // An app tool's approval lasts by itself, so "just once" would be untrue.
    remember: about.mayRemember && isOneKind && gate.category !== 'app' ? (always ? ['hour', 'always'] : ['hour']) : [],
    createdAt: now,
    expiresAt: now + about.lastsMs,
  };
}
