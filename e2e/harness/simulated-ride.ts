import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startPillion } from '../../app/start.ts';
import type { CallOperation } from '../../shared/console/operations.ts';
import { connectAgent } from './agent.ts';
import { SimulatedDevice } from './simulated-device.ts';
import { ROOT, scratchFolder, until } from './util.ts';

export type SimulatedRide = Awaited<ReturnType<typeof startSimulatedRide>>;

/** A hub and an MCP client, with a simulated device named `phone` that has the one tab `phone/1`. */
export async function startSimulatedRide() {
  const home = scratchFolder('home');
  const start = (port: number) => startPillion({ home, port, packageRoot: ROOT, attendant: 'none' });
  let pillion = await start(0);
  const call = ((name, input) => pillion.call(name, input)) as CallOperation;
  const device = new SimulatedDevice();
  await device.pair((await call('pairing_start', {})).url);
  const [{ id: deviceId }] = (await call('devices_list', {})) as any;
  const isLive = () => pillion.hub.devices.require(deviceId).isLive;
  await until('the device', isLive);
  await call('device_update', { id: deviceId, name: 'phone' });
  const access = await call('agent_add', { name: 'tester' });
  const agent = await connectAgent(access);
  return {
    home,
    call,
    device,
    deviceId: deviceId as string,
    access,
    agent,
    get hub() {
      return pillion.hub;
    },
    async goOffline() {
      device.close();
      await until('the device to go', () => !isLive());
    },
    async comeBack() {
      await device.connect();
      await until('the device to return', isLive);
    },
    async restartHub() {
      const { port } = pillion.hub.addresses;
      await pillion.close();
      // Lets the clients in this process see that their pooled connections have closed.
      await sleep(20);
      pillion = await start(port);
    },
    async close() {
      await agent.close();
      await pillion.close();
      rmSync(home, { recursive: true });
    },
  };
}
