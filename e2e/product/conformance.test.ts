import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startSimulatedRide } from '../harness/simulated-ride.ts';
import { ROOT, scratchFolder } from '../harness/util.ts';

/** The others call tools, prompts and resources with fixed test names, or need sessions or capabilities that we do not declare. */
const APPLICABLE = [
  'server-initialize',
  'ping',
  'tools-list',
  'tools-call-error',
  'resources-list',
  'dns-rebinding-protection',
];

/** The suite sends no token. This adds one, and passes any Host or Origin but its own on unchanged. */
async function startTokenProxy({ url, token }: { url: string; token: string }) {
  const proxy = createServer((incoming, outgoing) => {
    const retarget = (value?: string) => value?.replace(own, new URL(url).host);
    const { host, origin } = incoming.headers;
    const changed = { host: retarget(host), ...(origin && { origin: retarget(origin) }) };
    const headers = { ...incoming.headers, ...changed, authorization: `Bearer ${token}` };
    const forwarded = request(url, { method: incoming.method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers)),
    );
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const own = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  onTestFinished(() => proxy.close().closeAllConnections());
  return `http://${own}/mcp`;
}

test("the MCP conformance suite's scenarios that apply to us pass", async () => {
  const ride = await startSimulatedRide();
  onTestFinished(() => ride.close());
  const results = scratchFolder('conformance');
  onTestFinished(() => rmSync(results, { recursive: true }));
  const url = await startTokenProxy(ride.access);

  // One run of the whole suite is quicker than one for each scenario. It exits with 1 for those that do not apply.
  const suite = join(ROOT, 'node_modules/@modelcontextprotocol/conformance/dist/index.js');
  const run = execFile(process.execPath, [suite, 'server', '--suite', 'all', '--url', url, '-o', results]);
  await once(run, 'close');

  for (const scenario of APPLICABLE) {
    const folder = readdirSync(results).find((name) => name.startsWith(`server-${scenario}-2`))!;
    const checks: { status: string }[] = JSON.parse(readFileSync(join(results, folder, 'checks.json'), 'utf8'));
    expect
      .soft(
        checks.filter(({ status }) => status === 'FAILURE'),
        scenario,
      )
      .toEqual([]);
    expect
      .soft(
        checks.map(({ status }) => status),
        scenario,
      )
      .toContain('SUCCESS');
  }
});
