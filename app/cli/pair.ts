import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { toString as drawQrCode } from 'qrcode';
import type { Pairing } from '../../shared/console/views.ts';
import { roughly } from '../../shared/duration.ts';
import { callHub } from '../control/client.ts';
import { print, printLines, type JsonOption } from './output.ts';

const TICK_MS = 500;
const CLEAR_LINE = '\r\x1b[K';

async function show({ url, localUrl, remote, extensionDir }: Pairing, onTerminal: boolean): Promise<void> {
  printLines([
    'On this machine:',
    '1. Open chrome://extensions (or edge://extensions), and turn on "Developer mode".',
    `2. Choose "Load unpacked", and pick this folder: ${extensionDir}`,
    `3. Open this link in that browser: ${localUrl}`,
    '',
    remote
      ? `On a phone or another computer, connect Tailscale, then scan the code or open: ${url}`
      : 'To pair a phone or another computer, run "pillion tailnet on" first.',
  ]);
  const style = onTerminal ? ({ type: 'terminal', small: true } as const) : ({ type: 'utf8' } as const);
  if (remote) console.log(await drawQrCode(url, { ...style, errorCorrectionLevel: 'L' }));
}

/** Returns the device's name, or nothing when the link has expired. */
async function countDown({ code }: Pairing): Promise<string | undefined> {
  for (; ; await sleep(TICK_MS)) {
    const status = await callHub('pairing_status', { code });
    process.stdout.write(CLEAR_LINE);
    if (status.state !== 'waiting') return status.state === 'paired' ? status.device : undefined;
    const left = new Date(status.msLeft).toISOString().slice(14, 19);
    process.stdout.write(`The link works once, for another ${left}. Ctrl-C stops watching it.`);
  }
}

async function waitForEnter(): Promise<void> {
  printLines(['The link has expired. Press Enter to renew it.']);
  const input = createInterface({ input: process.stdin });
  await once(input, 'line');
  input.close();
}

export async function runPair(options: JsonOption): Promise<void> {
  let pairing = await callHub('pairing_start', {});
  if (options.json) return print(options, { url: pairing.url, extensionDir: pairing.extensionDir }, []);
  const onTerminal = process.stdin.isTTY && process.stdout.isTTY;
  await show(pairing, onTerminal);
  if (!onTerminal) return printLines([`The link works once, for ${roughly(pairing.expiresAt - Date.now())}.`]);

  for (;;) {
    const device = await countDown(pairing);
    if (device) return printLines([`Paired as ${device}.`]);
    await waitForEnter();
    const { url } = pairing;
    pairing = await callHub('pairing_start', { renew: pairing.code });
    if (pairing.url !== url) await show(pairing, true);
  }
}
