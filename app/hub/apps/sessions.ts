import { APP_LIMITS } from '../../../shared/apps/limits.ts';
import { isHostedHandle } from '../../../shared/apps/names.ts';
import type { AppReport } from '../../../shared/apps/report.ts';
import { hostOf } from '../../../shared/consent/sites.ts';
import type { AppSessionView } from '../../../shared/console/apps.ts';
import type { Ticket } from '../dispatch/ticket.ts';
import type { Services } from '../services.ts';
import { handleOf, type HostedApps } from './hosted.ts';

const VERB = /^(?:app|hosted)_(tools|call|answer|cancel|disconnect)$/;
const MAX_SESSIONS = 200;

interface Seen extends Partial<NonNullable<AppReport['app']>> {
  /** The latest command there, which names the place and the agent. */
  ticket: Ticket;
  notifications: string[];
}

function placeOf({ record: { deviceId, tabNumber, site } }: Ticket): string | undefined {
  return tabNumber === undefined ? site : `${deviceId}/${tabNumber}`;
}

/** What the console shows of the apps in use. It is pieced together from results, and decides nothing. */
export class AppSessions {
  readonly #services: Services;
  readonly #hosted: HostedApps;
  readonly #seen = new Map<string, Seen>();

  constructor(services: Services, hosted: HostedApps) {
    this.#services = services;
    this.#hosted = hosted;
    services.tickets.on('ended', (ticket) => this.#note(ticket));
    services.stop.on('change', () => this.#seen.clear());
  }

  list(): AppSessionView[] {
    const { tickets } = this.#services;
    const isCall = ({ record }: Ticket): boolean => /^(?:call|answer)$/.test(VERB.exec(record.name)?.[1] ?? '');
    const calls = Map.groupBy(tickets.pending().filter(isCall), placeOf);
    const places = new Map<string | undefined, Seen>(this.#seen);
    for (const [place, [ticket]] of calls)
      if (ticket && !places.has(place)) places.set(place, { ticket, notifications: [] });
    return [...places].flatMap(([place, { ticket, name, version, protocols = [], tools = [], notifications }]) => {
      const { agent = '', site, tab = site } = tickets.about(ticket);
      if (!tab || !this.#isThere(ticket)) return [];
      const running = (calls.get(place) ?? []).map(({ id, record, card, progress }) => ({
        ticket: id,
        action: record.action,
        waitsForPerson: card !== undefined,
        progress,
      }));
      const usedAt = ticket.record.createdAt;
      return [
        {
          tab,
          site: isHostedHandle(tab) ? undefined : site,
          name,
          version,
          protocols,
          tools,
          agent,
          usedAt,
          notifications,
          calls: running,
        },
      ];
    });
  }

  #isThere({ record: { deviceId, tabNumber, site } }: Ticket): boolean {
    if (tabNumber === undefined)
      return this.#hosted.list().some((app) => handleOf(app) === site && this.#hosted.isRunning(app.name));
    return hostOf(this.#services.devices.find(deviceId)?.mirror.numbered(tabNumber)?.state.url ?? '') === site;
  }

  #note(ticket: Ticket): void {
    const { name, result, site } = ticket.record;
    const verb = VERB.exec(name)?.[1];
    const place = verb && placeOf(ticket);
    if (!place || !result || 'sameAs' in result) return;
    if ('failure' in result && result.failure.code !== 'app_disconnected') return;
    const before = this.#seen.get(place);
    this.#seen.delete(place);
    const report = 'output' in result ? (result.output as AppReport) : undefined;
    // A check ends the session too.
    if (report && verb !== 'disconnect' && report.errors === undefined) {
      const kept = before?.ticket.record.site === site ? before : undefined;
      const notifications = [...(kept?.notifications ?? []), ...(report.notifications ?? [])].slice(
        -APP_LIMITS.notifications,
      );
      this.#seen.set(place, { ...kept, ...report.app, ticket, notifications });
    }
    if (this.#seen.size > MAX_SESSIONS) this.#seen.delete(this.#seen.keys().next().value ?? '');
    this.#services.changes.announce('apps');
  }
}
