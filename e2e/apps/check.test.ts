import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../harness/util.ts';
import { sharedRig } from './rig.ts';

const rig = sharedRig();

function pillion(...words: string[]) {
  const { url, token } = rig.ride.agent;
  const env = { ...process.env, PILLION_HOME: rig.ride.home, PILLION_URL: url, PILLION_TOKEN: token };
  return new Promise<{ code: unknown; output: string }>((resolve) => {
    execFile(process.execPath, [join(ROOT, 'out/cli/pillion.js'), ...words], { env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    );
  });
}

const check = (...words: string[]) => pillion('abp', 'check', ...words);

test('the example app works from the command line, and passes the check', async () => {
  const { site } = rig.ride;
  site.folder('/table-kit/', join(ROOT, 'docs/examples/table-kit'));
  const { tab } = await rig.openPage('desktop', site.url('/table-kit/'));
  await rig.ride.call('tab_release', { tab });
  const converted = await pillion(
    'app-call',
    tab,
    'convert.csvToJson',
    '--input',
    JSON.stringify({ csv: 'Month,Rides\nMay,14' }),
  );
  expect(converted.output).toContain('[{"Month":"May","Rides":"14"}]');
  const { code, output } = await check(tab, '--json');
  expect([code, JSON.parse(output)]).toEqual([0, { errors: 0, findings: [] }]);
});

test('it names each break of the specification, and runs no capability', async () => {
  rig.ride.site.route('/save.js', (_, response) =>
    response.end('// alert() is never used.\nfunction save(link) {\n  link.download = "a.txt";\n}'),
  );
  const app = await rig.openApp('desktop', {
    html: '<script src="/save.js"></script>',
    tools: {
      'clipboard.copy': '() => 1',
      'ui.Open': { run: '() => 1', inputSchema: { $ref: '#/nowhere' } },
      'get.loud': '() => alert("Hi")',
    },
    manifest: { capabilities: [{ name: 'export.ghost' }] },
    script: `window.abp = { ...app, supports: undefined, call: async (name, ...rest) => (name === 'get.loud' ? app.call.call(abp, name, ...rest) : { success: true }),
      shutdown: async () => {}, initialize: async () => (abp.initialized = true, { protocolVersion: '0.1' }) };`,
  });
  await app.call('get.loud');
  const { code, output } = await check(app.tab);
  expect(code).toBe(1);
  for (const finding of [
    'error: call() before initialize() must give NOT_INITIALIZED',
    'error: call() of an unknown name must give UNKNOWN_CAPABILITY',
    'error: The result of initialize() has no sessionId',
    'error: The inputSchema of ui.Open is not a usable JSON Schema',
    'error: The session outlives shutdown()',
    'error: get.loud used alert() when it was called',
    'error: "clipboard.copy" is a clipboard capability',
    'warning: window.abp has no supports()',
    'warning: "ui.Open" is not dotted camelCase',
    'warning: "export.ghost" is in the manifest, but not offered at run time',
    'warning: /save.js:3 uses a scripted download',
  ])
    expect(output).toContain(finding);
  expect(output).not.toContain('/save.js:1');
  expect(await app.logged('call')).toHaveLength(1);
});

test('it says when the link, the manifest or the object is missing', async () => {
  const late = `<script>document.head.append(Object.assign(document.createElement('link'), { rel: 'abp-manifest', href: '/none.json' })); window.abp = { initialize() {}, call() {}, shutdown() {} }</script>`;
  expect((await check((await rig.openPage('desktop', late)).tab)).output).toMatch(
    /manifest is not there \(HTTP 404\)[^]*HTML as served has no <link/,
  );
  expect((await check((await rig.openPage('desktop', '<p>Plain</p>')).tab)).output).toContain('window.abp is missing');
  expect(await check('laptop/999')).toMatchObject({ code: 1, output: expect.stringMatching(/^no_such_tab/) });
});
