import { rmSync } from 'node:fs';
import { build } from 'vite';
import { licences } from './licences.ts';
import { inRoot } from './paths.ts';
import { run } from './shell.ts';

/** The typed client that the package exports, and its declarations. */
export async function buildClient(): Promise<void> {
  const outDir = inRoot('out/client');
  rmSync(outDir, { recursive: true, force: true });
  await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    plugins: [licences('client')],
    ssr: { noExternal: ['ws'] },
    build: {
      ssr: inRoot('app/agents/client.ts'),
      outDir,
      target: 'node20',
      rolldownOptions: { external: ['bufferutil', 'utf-8-validate'] },
    },
  });
  run(process.execPath, [inRoot('node_modules/typescript/bin/tsc'), '-p', 'build/tsconfig.client.json']);
}
