import react from '@vitejs/plugin-react';
import { build } from 'vite';
import { licences } from './licences.ts';
import { inRoot } from './paths.ts';

/** The page that the hub serves at /pair and /update. */
export async function buildPairPage(): Promise<void> {
  await build({
    configFile: false,
    logLevel: 'warn',
    root: inRoot('renderer/pair'),
    base: '/pair/',
    plugins: [react(), licences('pages')],
    build: { outDir: inRoot('out/pair'), emptyOutDir: true, modulePreload: false },
  });
}
