import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { PROVIDER_KEY, PROVIDER_MODEL, startProvider } from '../../../e2e/harness/provider.ts';
import { scratchFolder } from '../../../e2e/harness/util.ts';
import { AuditLog } from '../audit/log.ts';
import { Changes } from '../changes.ts';
import { databasePath, openDatabase } from '../store/database.ts';
import { MIGRATIONS } from '../store/migrations.ts';
import { Store } from '../store/store.ts';
import { addressOf, keyFrom } from './connection.ts';
import { ModelGateway } from './gateway.ts';

const provider = await startProvider();
const home = scratchFolder('models');
const store = new Store(openDatabase(databasePath(home), MIGRATIONS));
const changes = new Changes();
const deps = { home, store, changes, audit: new AuditLog(store, changes) };
const gateway = new ModelGateway(deps);
const hello = { messages: [{ role: 'user' as const, text: 'Hello' }] };
const filesHoldingKey = () => readdirSync(home).filter((name) => readFileSync(join(home, name)).includes(PROVIDER_KEY));

afterAll(() => {
  provider.close();
  store.close();
  rmSync(home, { recursive: true });
});

test('with no model it says where to choose one', async () => {
  await expect(gateway.ask(hello)).rejects.toMatchObject({ code: 'no_model' });
});

describe.each(['anthropic', 'google', 'compatible'] as const)('%s', (kind) => {
  test('streams text and tool calls, and sends images and history', async () => {
    gateway.save(provider.choice(kind));
    const text = 'A reply that is long enough to come in several pieces.';
    provider.answer({ text, calls: [{ name: 'note', input: { words: 'é "quoted"' } }] });
    const pieces: string[] = [];
    const reply = await gateway.ask({
      instructions: 'Be brief.',
      messages: [
        ...hello.messages,
        { role: 'assistant', text: '', calls: [{ id: 'call_0', name: 'note', input: { words: 'earlier' } }] },
        { role: 'tool', callId: 'call_0', name: 'note', text: 'Noted.' },
        { role: 'user', text: 'And this?', images: [{ data: 'iVBORw0KGgo=', mimeType: 'image/png' }] },
      ],
      tools: { note: { description: 'Takes a note.', input: z.object({ words: z.string() }) } },
      forceTool: 'note',
      onText: (piece) => pieces.push(piece),
    });
    expect(reply).toMatchObject({ text, isCut: false, calls: [{ name: 'note', input: { words: 'é "quoted"' } }] });
    expect(pieces.length).toBeGreaterThan(1);
    for (const sent of ['Be brief.', 'earlier', 'Noted.', 'iVBORw0KGgo=', 'Takes a note.']) {
      expect(provider.requests.at(-1)!.raw).toContain(sent);
    }
  });

  test('tests the connection without spending tokens', async () => {
    const before = provider.requests.length;
    expect(await gateway.test(provider.choice(kind))).toEqual([PROVIDER_MODEL]);
    expect(provider.requests).toHaveLength(before);
  });

  test('explains failures, and never quotes the key', async () => {
    provider.answer({ status: 429, text: `Slow down, ${PROVIDER_KEY}` }, { status: 429, text: PROVIDER_KEY });
    const limited = await gateway.ask(hello).catch((error) => error);
    expect(limited.code).toBe('model_rate_limited');
    expect(limited.message).not.toContain(PROVIDER_KEY);
    provider.answer({ text: 'Half an ans', end: 'drop' });
    await expect(gateway.ask(hello)).rejects.toMatchObject({ code: 'model_bad_answer' });
    provider.answer({ text: 'Half an ans', end: 'length' });
    expect((await gateway.ask(hello)).isCut).toBe(true);

    const wrong = { ...provider.choice(kind), key: 'wrong-key' };
    await expect(gateway.test(wrong)).rejects.toMatchObject({ code: 'model_key_rejected' });
    gateway.save(wrong);
    await expect(gateway.ask(hello)).rejects.toMatchObject({ code: 'model_key_rejected' });
  });
});

test("takes a compatible server's own word for a good end", async () => {
  gateway.save(provider.choice());
  provider.answer({ text: 'Hi', stop: 'eos' });
  expect(await gateway.ask(hello)).toMatchObject({ text: 'Hi', isCut: false });
});

test('stops when told to', async () => {
  gateway.save(provider.choice());
  provider.answer({ text: 'Thinking', end: 'never' });
  const stop = new AbortController();
  const asking = gateway.ask({ ...hello, signal: stop.signal, onText: () => stop.abort(new Error('Stopped')) });
  await expect(asking).rejects.toThrow('Stopped');
});

test('names a host that does not answer', async () => {
  const gone = await startProvider();
  gone.close();
  await expect(gateway.test(gone.choice())).rejects.toThrow(`${gone.host} cannot be reached`);
});

test('the key is in one owner-only file, and stays with its address', async () => {
  gateway.save(provider.choice('anthropic'));
  expect(filesHoldingKey()).toEqual(['model.key']);
  expect(statSync(join(home, 'model.key')).mode & 0o777).toBe(0o600);
  expect(gateway.save({ ...provider.choice('anthropic'), key: undefined }).key).toBe('file');

  expect(gateway.save({ ...provider.choice('compatible'), key: undefined }).key).toBe('none');
  provider.answer({ text: 'Hi' });
  await gateway.ask(hello);
  expect(provider.requests.at(-1)!.headers.authorization).toBeUndefined();
  expect(filesHoldingKey()).toEqual([]);
});

test('a key in the vault is in no file, and a hub without the vault says so', async () => {
  const vault = {
    encrypt: (text: string) => Buffer.from(text).reverse(),
    decrypt: (bytes: Buffer) => bytes.reverse().toString(),
  };
  new ModelGateway({ ...deps, vault }).save(provider.choice());
  expect(filesHoldingKey()).toEqual([]);
  provider.answer({ text: 'Hi' });
  expect((await new ModelGateway({ ...deps, vault }).ask(hello)).text).toBe('Hi');
  await expect(new ModelGateway(deps).ask(hello)).rejects.toMatchObject({ code: 'key_unreadable' });
});

test.each([
  ['localhost:11434', 'http://localhost:11434/v1'],
  [' https://llm.example/api/v1/chat/completions/ ', 'https://llm.example/api/v1'],
  ['llm.example/v1/', 'https://llm.example/v1'],
])('reads the address %j', (address, expected) => {
  expect(addressOf({ provider: 'compatible', address })).toBe(expected);
});

test.each(['', 'ftp://llm.example', 'http://llm.example/v1', 'https://llm.example/v1?key=1'])(
  'refuses the address %j',
  (address) => expect(() => addressOf({ provider: 'compatible', address })).toThrow(/address|https/),
);

test.each([' abc-1\n', 'Bearer abc-1', 'export OPENAI_API_KEY="abc-1"'])('reads the key %j', (typed) => {
  expect(keyFrom(typed)).toBe('abc-1');
});
