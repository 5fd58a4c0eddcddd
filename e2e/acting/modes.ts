import { afterAll, afterEach, beforeAll } from 'vitest';
import { startRide, type Ride } from '../harness/ride.ts';

export const MODES = [
  { name: 'trusted input, foreground', trusted: true, foreground: true },
  { name: 'trusted input, background', trusted: true, foreground: false },
  { name: 'synthetic input, foreground', trusted: false, foreground: true },
  { name: 'synthetic input, background', trusted: false, foreground: false },
] as const;

export type Mode = Pick<(typeof MODES)[number], 'trusted' | 'foreground'>;

const WITHOUT_MODE = /^browser_(snapshot|find|wait_for|handle_dialog|navigate|tab_|evaluate|console|network|batch)/;

/** One hub and browser for a test file. Each test's tabs are closed after it. */
export function shareRide(options?: Parameters<typeof startRide>[0]) {
  const shared = { ride: undefined as unknown as Ride, open };
  beforeAll(async () => {
    shared.ride = await startRide(options);
  });
  afterEach(async () => {
    const { browser } = shared.ride;
    const pages = (await browser.targets()).filter(({ type, url }) => type === 'page' && url.includes('.test:'));
    await Promise.allSettled(pages.map(({ id }) => browser.cdp.send('Target.closeTarget', { targetId: id })));
  });
  afterAll(() => shared.ride.close());

  /** Opens a page, and gives tools that act on it in one mode. `state` reads the page behind Pillion's back. */
  async function open(html: string, { trusted, foreground }: Mode = MODES[1]) {
    const { agent } = shared.ride;
    const { tab, url, text, evaluate } = await shared.ride.open(html);
    if (foreground) await agent.ok('browser_tab_activate', { tab });
    const calling =
      (call: typeof agent.ok) =>
      (tool: string, input: object = {}) => {
        const name = `browser_${tool}`;
        return call(name, { tab, ...(!trusted && !WITHOUT_MODE.test(name) && { trusted }), ...input });
      };
    return { tab, url, text, state: evaluate, act: calling(agent.ok), fail: calling(agent.error) };
  }
  return shared;
}
