import type { Scope } from './scope.ts';

/** A whole scope in one line of plain words, for a terminal or a card. */
export function describeScope(scope: Scope, devices: { id: string; name: string }[]): string {
  const only = (list: string[] | undefined, kind: string): string =>
    list ? (list.length > 0 ? `only ${list.join(', ')}` : `no ${kind}`) : `every ${kind}`;
  const names = scope.devices && devices.filter(({ id }) => scope.devices?.includes(id)).map(({ name }) => name);
  const changes = scope.changeSites ? only(scope.changeSites, 'site') : 'what it reads';
  return [
    `uses ${only(names, 'device')}`,
    `reads ${only(scope.readSites, 'site')}`,
    `changes ${scope.readOnly ? 'nothing' : changes}`,
    scope.groupsOff.length > 0 && `has no tools for ${scope.groupsOff.join(', ')}`,
    scope.remote && 'may call over the tailnet',
    scope.unattended === 'refuse' && 'is refused when nobody could approve',
  ]
    .filter(Boolean)
    .join('; ');
}
