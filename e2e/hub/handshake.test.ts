import { once } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import WebSocket from 'ws';
import { LIMITS, TIMES } from '../../shared/limits.ts';
import { SimulatedDevice, simulatedTab } from '../harness/simulated-device.ts';
import { startSimulatedRide, type SimulatedRide } from '../harness/simulated-ride.ts';

let ride: SimulatedRide;
beforeEach(async () => {
  ride = await startSimulatedRide();
});
afterEach(async () => {
  vi.useRealTimers();
  await ride.close();
});

const newLink = async () => (await ride.call('pairing_start', {})).url;

test('a pairing code works once, and only until it expires', async () => {
  const [link, stale] = [await newLink(), await newLink()];
  expect(await new SimulatedDevice().pair(link)).toMatchObject({ type: 'welcome' });
  expect(await new SimulatedDevice().pair(link)).toMatchObject({ type: 'refused', code: 'bad_code' });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + TIMES.pairingCode + 1 });
  expect(await new SimulatedDevice().pair(stale)).toMatchObject({ code: 'bad_code' });
  expect(await ride.call('devices_list', {})).toHaveLength(2);
});

test('guesses are rate-limited', async () => {
  const wrong = (await newLink()).replace(/code=./, 'code=-_');
  const codes = [];
  for (let guess = 0; guess < LIMITS.pairingGuessesPerMinute + 5; guess++)
    codes.push((await new SimulatedDevice().pair(wrong)).code);
  expect(codes.slice(-3)).toContain('rate_limited');
});

test('a signature for another address or role is refused', async () => {
  expect(await ride.device.connect({ claimedAddress: 'relay.test:80' })).toMatchObject({ code: 'wrong_address' });
  expect(await ride.device.connect({ role: 'hub' })).toMatchObject({ code: 'bad_signature' });
});

test('a revoked device is cut off, and its handles are never issued again', async () => {
  await ride.call('device_revoke', { id: ride.deviceId });
  await expect.poll(() => ride.device.received.at(-1)).toMatchObject({ type: 'refused', code: 'revoked' });
  expect(await ride.device.connect()).toMatchObject({ code: 'revoked' });

  const successor = new SimulatedDevice();
  successor.tabs = [simulatedTab(1, 'https://other.test/')];
  await successor.pair(await newLink());
  await expect.poll(() => ride.agent.ok('browser_tabs')).toContain('other.test');
  await ride.call('device_update', { id: (await ride.call('devices_list', {}))[0]!.id, name: 'Phone' });
  expect(await ride.agent.ok('browser_tabs')).toContain('phone/2');
  expect(await ride.agent.error('browser_snapshot', { tab: 'phone/1' })).toMatch(/^no_such_tab/);
});

test('a device keeps its name, its old handles survive a rename, and two are never confused', async () => {
  await new SimulatedDevice().pair(await newLink());
  expect(await ride.agent.error('browser_tab_open', { url: 'https://site.test/' })).toMatch(
    /^device_required.*phone, simulated-2/,
  );
  await ride.call('device_update', { id: ride.deviceId, name: 'Work Phone' });
  await ride.restartHub();
  await ride.comeBack();
  expect(await ride.agent.ok('browser_snapshot', { tab: 'phone/1' })).toMatch(/^work-phone\/1 /);
  await expect(ride.call('device_update', { id: ride.deviceId, name: 'simulated-2' })).rejects.toMatchObject({
    code: 'name_taken',
  });
});

test('an extension that lacks a command revision is told to update', async () => {
  ride.device.profile.revisions.browser_click = 0;
  await ride.goOffline();
  await ride.comeBack();
  expect(await ride.agent.error('browser_click', { tab: 'phone/1', target: 'e1' })).toMatch(
    /^extension_outdated.*http:\S+\/update/,
  );
});

test('sockets that never sign in cannot lock a device out', async () => {
  const open = async () => {
    const socket = new WebSocket(`ws://${ride.hub.addresses.loopback}/device`).on('error', () => undefined);
    await once(socket, 'open');
    return socket;
  };
  const idle = [];
  for (let count = 0; count < LIMITS.unauthenticatedSockets + 10; count++) idle.push(await open());
  await expect.poll(() => idle[0]!.readyState).toBe(WebSocket.CLOSED);
  await ride.goOffline();
  await ride.comeBack();

  const loud = await open();
  loud.send('x'.repeat(1_000_000));
  await once(loud, 'close');
});
