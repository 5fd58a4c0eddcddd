import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { join } from 'node:path';
import { licences } from './build/licences.ts';

// Not the one in build/paths.ts: this file is bundled before it runs, which moves every other module's folder.
const inRoot = (path: string): string => join(import.meta.dirname, path);

export default defineConfig({
  main: {
    plugins: [licences('main')],
    build: {
      target: 'node24',
      // One bundle starts several times faster than a tree of modules. Native code cannot be bundled.
      externalizeDeps: false,
      rolldownOptions: {
        input: { index: inRoot('app/desktop/main.ts') },
        external: ['better-sqlite3', 'bufferutil', 'utf-8-validate'],
      },
    },
  },
  preload: {
    plugins: [licences('preload')],
    build: {
      externalizeDeps: false,
      // A sandboxed preload script cannot be a module.
      rolldownOptions: { input: { index: inRoot('app/desktop/preload.ts') }, output: { format: 'cjs' } },
    },
  },
  renderer: {
    root: inRoot('renderer'),
    plugins: [react(), licences('console')],
    build: {
      target: 'chrome146',
      minify: true,
      chunkSizeWarningLimit: 2000,
      rolldownOptions: { input: inRoot('renderer/index.html') },
    },
  },
});
