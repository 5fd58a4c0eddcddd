import { afterAll, beforeAll } from 'vitest';
import { startRide, type Ride } from '../harness/ride.ts';

export const DENIED_HOST = 'vault.test';

/** What a result quotes from the page, without the hub's own lines. */
export function bodyOf(text: string) {
  return /<untrusted>\n([^]*)\n<\/untrusted>/.exec(text)?.[1] ?? '';
}

export function cursorIn(text: string) {
  return /\ncursor=(\S+)$/.exec(text)?.[1];
}

export function withoutRefs(text: string) {
  return text.replace(/" (?:f\d+)?e\d+/g, '"');
}

export function repeat(count: number, html: (index: number) => string) {
  return Array.from({ length: count }, (_, index) => html(index)).join('');
}

/** One hub and browser for a test file, with `DENIED_HOST` on the denylist. */
export function seeingRide() {
  let ride: Ride;
  beforeAll(async () => {
    ride = await startRide();
    await ride.call('denylist_update', { category: 'own', add: DENIED_HOST });
  });
  afterAll(() => ride.close());

  /** Opens HTML or a URL as the person would, and gives the tools for that tab. */
  async function visit(htmlOrUrl: string, { background = false } = {}) {
    const url = /^https?:/.test(htmlOrUrl) ? htmlOrUrl : ride.site.page(htmlOrUrl);
    const tab = await ride.openAsPerson(url, background);
    const call = (tool: string, input = {}) => ride.agent.call(`browser_${tool}`, { tab, ...input });
    const ok = (tool: string, input = {}) => ride.agent.ok(`browser_${tool}`, { tab, ...input });
    return {
      tab,
      url,
      call,
      ok,
      error: (tool: string, input = {}) => ride.agent.error(`browser_${tool}`, { tab, ...input }),
      snapshot: async (input = {}) => bodyOf(await ok('snapshot', input)),
      evaluate: (expression: string) => ride.browser.evaluate(url, expression),
      /** Every result up to the last cursor. */
      async pages(tool: string, input: object = {}) {
        const results = [await ok(tool, input)];
        for (let cursor; (cursor = cursorIn(results.at(-1)!));) results.push(await ok(tool, { ...input, cursor }));
        return results;
      },
    };
  }
  return { visit, ride: () => ride };
}
