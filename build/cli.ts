import { chmodSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'vite';
import { licences } from './licences.ts';
import { filesMatching, inRoot } from './paths.ts';

/** The CLI, and each `app/**\/NAME.worker.ts` as `out/cli/NAME.worker.js`, which the desktop app runs too. */
export async function buildCli(): Promise<void> {
  const workers = filesMatching('app/**/*.worker.ts').map((file) => [basename(file, '.ts'), file]);
  await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    plugins: [licences('cli')],
    // One bundle starts several times faster than a tree of modules. Native code cannot be bundled.
    ssr: { noExternal: true, external: ['better-sqlite3'] },
    build: {
      ssr: true,
      outDir: inRoot('out/cli'),
      target: 'node20',
      rolldownOptions: {
        input: { pillion: inRoot('app/cli/pillion.ts'), ...Object.fromEntries(workers) },
        external: ['bufferutil', 'utf-8-validate'],
        output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  });
  chmodSync(inRoot('out/cli/pillion.js'), 0o755);
}
