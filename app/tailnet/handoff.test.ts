import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { openHandoff } from './handoff.ts';

const peer = { nodeId: 'n1', nodeName: 'téléphone', user: 'a@example.com' };

async function open() {
  const adopted = [];
  const door = await openHandoff((socket, who) => adopted.push(text(socket).then((rest) => ({ who, rest }))));
  onTestFinished(() => door.close());
  return { door, adopted, dial: () => connect(door.port, '127.0.0.1').on('error', () => {}) };
}

test('hands over the caller and every byte after the first line', async () => {
  const { door, adopted, dial } = await open();
  dial().end(`${JSON.stringify({ secret: door.secret, peer })}\nGET / HTTP/1.1\r\n\r\n`);
  await expect.poll(() => adopted).toHaveLength(1);
  expect(await adopted[0]).toEqual({ who: peer, rest: 'GET / HTTP/1.1\r\n\r\n' });
});

test.each([
  ['a wrong secret', `${JSON.stringify({ secret: '0'.repeat(64), peer })}\n`],
  ['no secret', `${JSON.stringify({ peer })}\n`],
  ['plain HTTP', 'GET / HTTP/1.1\r\n\r\n'],
  ['a line with no end', 'x'.repeat(5000)],
])('drops a connection with %s', async (_name, sent) => {
  const { adopted, dial } = await open();
  const socket = dial().resume();
  socket.write(sent);
  await once(socket, 'close');
  expect(adopted).toEqual([]);
});
