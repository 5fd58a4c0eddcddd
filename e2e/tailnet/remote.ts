import type { CallOperation } from '../../shared/console/operations.ts';
import { startBrowser, type BrowserOptions } from '../harness/browser.ts';
import { until } from '../harness/util.ts';
import type { Testnet } from './testnet.ts';

export async function signIn(call: CallOperation, net: Testnet) {
  await call('tailnet_on', { mode: 'embedded', controlUrl: net.url });
  await fetch(await until('a sign-in link', async () => (await call('tailnet_status', {})).signInUrl));
  await until('the tailnet', async () => (await call('tailnet_status', {})).state === 'running');
}

/** A Chromium on another node: apart from the test's own pages it reaches only the tailnet, and not even loopback. */
export function startRemoteBrowser(proxy: string, options: BrowserOptions = {}) {
  const route = [`--proxy-server=socks5://${proxy}`, '--proxy-bypass-list=<-loopback>;*.test'];
  return startBrowser({ ...options, args: [...route, ...(options.args ?? [])] });
}
