import { connectAgent, handleIn } from '../harness/agent.ts';
import { startDesktop, type DesktopOptions } from '../harness/desktop.ts';
import { pairBrowser } from '../harness/ride.ts';
import { startSite } from '../harness/site.ts';

export type Shop = Awaited<ReturnType<typeof startShop>>;

/** The tray app, a paired browser, an agent, and a shop whose server counts its orders. */
export async function startShop(options?: DesktopOptions) {
  const site = await startSite();
  const desktop = await startDesktop(options);
  await desktop.call('settings_update', { setupDone: true });
  const browser = await pairBrowser(desktop.call, 'laptop');
  const agent = await connectAgent(await desktop.call('agent_add', { name: 'Shopper' }));
  let baskets = 0;

  async function open(html: string, host = 'shop.test') {
    const url = site.page(html, host);
    return { url, tab: handleIn(await agent.ok('browser_tab_open', { url, device: 'laptop' })) };
  }

  return {
    site,
    desktop,
    browser,
    agent,
    open,
    /** The agent clicks "Place order" on a fresh checkout page. `reply` comes when the call ends or gives its ticket. */
    async order(item = 'Blue kettle') {
      const path = `/orders/${++baskets}`;
      site.route(path, () => '<h1>Thank you for your order</h1>');
      const { tab, url } = await open(`<title>Checkout</title><h1>Checkout</h1>
        <form method="post" action="${path}">
          <p>${item}. Total: <b id="price">$49.00</b></p>
          <label>Address <input name="address" value="1 Mill Lane"></label>
          <label>Card number <input name="card" autocomplete="cc-number" value="4242424242424242"></label>
          <button>Place order</button>
        </form>`);
      const first = agent.call('browser_click', { tab, target: 'button' });
      return {
        tab,
        url,
        first,
        orders: () => site.received(path, 'POST').length,
        outcome: () => first.then((reply) => (/needs_approval t_/.test(reply.text) ? agent.settle(reply.text) : reply)),
      };
    },
    async close() {
      await agent.close();
      await browser.close();
      await desktop.close();
      site.close();
    },
  };
}
