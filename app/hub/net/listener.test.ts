import { once } from 'node:events';
import { get } from 'node:http';
import { duplexPair } from 'node:stream';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { Addresses } from './addresses.ts';
import { Listener } from './listener.ts';

test('a tailnet device that uses an unknown host name is told an address that it can reach', async () => {
  const addresses = Object.assign(new Addresses(), { port: 7455 });
  addresses.setTailnet(['100.64.0.1']);
  const [hub, phone] = duplexPair();
  new Listener(addresses).adopt(hub, { nodeId: 'n1', nodeName: 'phone', user: 'kim' });
  const [response] = await once(get({ host: 'pillion', createConnection: () => phone }), 'response');
  expect(await json(response)).toEqual({
    code: 'bad_host',
    message: expect.stringContaining('http://100.64.0.1:7455'),
  });
});
