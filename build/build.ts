// `npm run build` builds everything; `npm run build -- extension cli` builds only those parts.
import { buildCli } from './cli.ts';
import { buildClient } from './client.ts';
import { buildDesktop } from './desktop.ts';
import { buildExtension } from './extension.ts';
import { buildSidecar } from './sidecar.ts';

const PARTS: Record<string, () => Promise<void>> = {
  extension: buildExtension,
  cli: buildCli,
  client: buildClient,
  desktop: buildDesktop,
  sidecar: buildSidecar,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
for (const name of names) {
  const buildPart = PARTS[name];
  if (!buildPart) throw new Error(`There is no part "${name}". Choose from: ${Object.keys(PARTS).join(', ')}.`);
  await buildPart();
}
console.log(`Built ${names.join(', ')}.`);
