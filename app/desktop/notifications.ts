import { app, Notification } from 'electron';
import type { Approval } from '../../shared/consent/approval.ts';
import { plain } from '../../shared/console/plain.ts';
import type { HubHost } from './hub-host.ts';
import { iconPath } from './icons.ts';
import type { ConsoleWindow } from './window.ts';

/** It has no buttons and none of the page's words: a person decides on the card, where they can see everything. */
function notify({ id, kind, agent, action, site }: Approval, window: ConsoleWindow): Notification {
  const notification = new Notification({
    title: plain(`${agent} ${kind === 'question' ? 'needs your help' : 'needs your approval'}`),
    // Linux notification servers read the body as markup.
    body: plain([action, site].filter(Boolean).join(' · ')).slice(0, 200).replaceAll('<', '‹').replaceAll('&', '＆'),
    icon: iconPath('app'),
    timeoutType: 'never',
  });
  notification.on('click', () => window.show(`approvals/${encodeURIComponent(id)}`));
  notification.show();
  return notification;
}

/** One system notification for each waiting card, withdrawn when the card goes. */
export function notifyOfApprovals(host: HubHost, window: ConsoleWindow): void {
  const shown = new Map<string, Notification>();

  async function refresh(): Promise<void> {
    const waiting = new Map((await host.call('approvals_list', {})).map((approval) => [approval.id, approval]));
    for (const [id, notification] of shown) {
      if (waiting.has(id)) continue;
      notification.close();
      shown.delete(id);
    }
    for (const [id, approval] of waiting) if (!shown.has(id)) shown.set(id, notify(approval, window));
  }

  app.once('will-quit', () => shown.forEach((notification) => notification.close()));
  host.on('change', (topic) => {
    if (topic === 'approvals') refresh().catch(console.error);
  });
}
