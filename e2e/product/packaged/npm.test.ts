import { globSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { VERSION } from '../../../shared/version.ts';
import { PILLION } from '../../harness/cli.ts';
import { ROOT } from '../../harness/util.ts';
import { exec, expectHubToServe, outsideFolder } from './serve.ts';

const INSTALL = { timeout: 1_200_000 };

// As in a new terminal: the machine's own Node, and nothing that an npm script has added.
const PATH = process.env
  .PATH!.split(delimiter)
  .filter((folder) => !folder.includes('node_modules'))
  .join(delimiter);
const inherited = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name));
const env = { ...Object.fromEntries(inherited), PATH };

async function install(spec: string): Promise<string> {
  const project = outsideFolder();
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  await exec('npm', ['install', '--no-audit', '--no-fund', spec], { cwd: project, env });
  return project;
}

const PROGRAM = `import { PillionClient } from 'pillion';
const [url, token, tab] = JSON.parse(process.argv[2]!) as [string, string, string];
const pillion = new PillionClient({ url, token });
const { text } = await pillion.run('browser_read', { tab });
console.log(text.toUpperCase());
// @ts-expect-error Typing needs a target and text.
await pillion.run('browser_type', { tab }).catch((error) => console.log(error.code));
`;

test('npx pillion works in the checkout, and does not build it again', async () => {
  const builtAt = statSync(PILLION).mtimeMs;
  const args = ['--no', '--offline', `--cache=${outsideFolder()}`, '--', 'pillion', '--version'];
  expect((await exec('npx', args, { cwd: ROOT, env })).stdout).toBe(`${VERSION}\n`);
  expect(statSync(PILLION).mtimeMs).toBe(builtAt);
});

test('installed from npm pack, the hub serves an agent, and the typed client compiles and runs', INSTALL, async () => {
  const folder = outsideFolder();
  await exec('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], { cwd: ROOT, env });
  const project = await install(join(folder, `pillion-${VERSION}.tgz`));
  const licences = globSync('out/{*/licences/{cli,pages}.md,sidecar/*/licences.md}', {
    cwd: join(project, 'node_modules/pillion'),
  });
  expect(licences.length).toBeGreaterThanOrEqual(4);
  const { run, tab } = await expectHubToServe(join(project, 'node_modules/.bin/pillion'), PATH);

  writeFileSync(join(project, 'read.ts'), PROGRAM);
  const types = ['--typeRoots', join(ROOT, 'node_modules/@types'), '--types', 'node'];
  await exec('tsc', ['read.ts', '--strict', '--module', 'nodenext', ...types], { cwd: project });
  const { url, token } = await run('agent', 'add', 'script');
  const { stdout } = await exec('node', ['read.js', JSON.stringify([url, token, tab])], { cwd: project, env });
  expect(stdout).toMatch(/A DORMOUSE.*invalid_arguments/s);
});

test('installed from a git URL of the last commit, the hub serves an agent', INSTALL, async () => {
  const commit = (await exec('git', ['rev-parse', 'HEAD'], { cwd: ROOT })).stdout.trim();
  const project = await install(`git+${pathToFileURL(ROOT).href}#${commit}`);
  await expectHubToServe(join(project, 'node_modules/.bin/pillion'), PATH);
});
