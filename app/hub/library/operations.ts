import type { Found, libraryOperations } from '../../../shared/console/library.ts';
import { Failure } from '../../../shared/failure.ts';
import { isFileable, urlKey } from '../../../shared/library/tree.ts';
import type { OperationHandlers } from '../../../shared/operation.ts';
import { PERSON } from '../agents.ts';
import type { Device } from '../devices/device.ts';
import { dispatchAsPerson } from '../operations.ts';
import type { Services } from '../services.ts';

const MAX_FOUND = 500;

export function libraryOperationHandlers(services: Services): OperationHandlers<typeof libraryOperations> {
  const { devices, libraries, policy } = services;

  /** A page that is both open and filed is found once, as a tab with its folder. */
  function search(device: Device, words: string[]): Found[] {
    const holdsAll = (text: string): boolean => words.every((word) => text.includes(word));
    const filed = libraries.filedOn(device.id).filter((bookmark) => holdsAll(bookmark.words));
    const folders = new Map(filed.map(({ url, folder }) => [urlKey(url), folder]));
    const tabs = device.mirror.list().flatMap(({ number, state: { url, title } }) => {
      const folder = folders.get(urlKey(url));
      const isFound = isFileable(url) && (folder !== undefined || holdsAll(`${title} ${url}`.toLowerCase()));
      return isFound ? [{ device: device.name, url, title, folder, tab: device.handleOf(number) }] : [];
    });
    const open = new Set(tabs.map(({ url }) => urlKey(url)));
    const shut = filed.filter(({ url }) => !open.has(urlKey(url)));
    return [...tabs, ...shut.map(({ url, title, folder }) => ({ device: device.name, url, title, folder }))];
  }

  return {
    library_list: () =>
      devices.list().map(({ id, name, isLive }) => {
        const { review, applied } = libraries.statusOf(id) ?? {};
        return { device: name, isLive, bookmarks: libraries.filedOn(id).length, review, applied };
      }),
    library_search({ query }) {
      const words = query.toLowerCase().split(/\s+/).filter(Boolean);
      const all = devices.list().flatMap((device) => search(device, words));
      const found = [...all.filter(({ tab }) => tab), ...all.filter(({ tab }) => !tab)];
      return { found: found.slice(0, MAX_FOUND), total: found.length };
    },
    library_open: (input) => dispatchAsPerson(services, 'library_open', input),
    library_review(input) {
      const { name, isLive } = policy.findDevice(PERSON, input.device);
      if (!isLive)
        throw new Failure('device_offline', `${name} is offline, so nothing was done. Wake it, and try again.`);
      return dispatchAsPerson(services, 'library_review', input);
    },
  };
}
