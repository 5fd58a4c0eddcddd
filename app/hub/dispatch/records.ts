import type { Effect } from '../../../shared/commands/results.ts';
import type { ActionFacts } from '../../../shared/consent/facts.ts';
import { describeAction } from '../../../shared/consent/describe.ts';

// How commands appear in the audit log.

/** Any other parameter may hold a secret, which only the device can tell. */
const LOGGED_PARAMETERS = ['target', 'startTarget', 'endTarget', 'url', 'paths', 'function', 'name', 'query', 'ticket'];
const MAX_LOGGED_VALUE = 200;

export function loggedParameters(input: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(LOGGED_PARAMETERS.filter((key) => key in input).map((key) => [key, input[key]]));
}

export function loggedEffects(effects: Effect[]): string[] {
  return effects.map(({ kind, method, url }) => {
    const address = URL.parse(url);
    return `${method ?? kind} ${address ? address.host + address.pathname : ''}`;
  });
}

/** The device has masked the secrets in `value`. */
export function loggedActions(acted: ActionFacts[]): string[] {
  return acted.slice(0, 100).map((facts) => {
    const value = facts.value ? ` = ${facts.value.slice(0, MAX_LOGGED_VALUE)}` : '';
    return `${describeAction(facts)}: "${facts.control.name}"${value}`;
  });
}
