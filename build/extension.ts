import react from '@vitejs/plugin-react';
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'vite';
import { licences } from './licences.ts';
import { buildPairPage } from './pair-page.ts';
import { filesMatching, inRoot } from './paths.ts';

const outDir = inRoot('out/extension');

/** It is compiled into the worker, so a browser that still runs older code cannot report the files on disk. */
function buildStamp(): string {
  const hash = createHash('sha256');
  for (const file of filesMatching('{extension,shared,renderer/ui}/**', 'package-lock.json')) {
    if (!/\.(test\.ts|tsbuildinfo)$/.test(file)) hash.update(readFileSync(file));
  }
  return hash.digest('hex').slice(0, 16);
}

/** Injected scripts cannot be modules, so each is one self-contained file. */
async function buildScript(entry: string, name: string, stamp: string): Promise<void> {
  await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    plugins: [licences(name)],
    define: { BUILD_STAMP: JSON.stringify(stamp), 'process.env.NODE_ENV': '"production"' },
    build: {
      outDir,
      emptyOutDir: false,
      target: 'chrome140',
      // A schema that a script does not use must not bring zod into every page that an agent touches.
      rolldownOptions: name === 'page' ? { treeshake: { manualPureFunctions: ['z'], moduleSideEffects: false } } : {},
      lib: { entry, formats: ['iife'], name: 'pillion', fileName: () => `${name}.js` },
    },
  });
}

async function buildPages(pages: string[]): Promise<void> {
  await build({
    configFile: false,
    logLevel: 'warn',
    root: inRoot('extension/panel'),
    plugins: [react(), licences('pages')],
    build: {
      outDir,
      emptyOutDir: false,
      target: 'chrome140',
      modulePreload: false,
      chunkSizeWarningLimit: 2000,
      rolldownOptions: { input: pages },
    },
  });
}

/** Each `extension/page/**\/NAME.entry.ts` becomes `NAME.js`, and each `extension/panel/NAME.html` a page. */
export async function buildExtension(): Promise<void> {
  const stamp = buildStamp();
  const pages = filesMatching('extension/panel/*.html');
  rmSync(outDir, { recursive: true, force: true });
  await Promise.all([
    buildScript(inRoot('extension/background/index.ts'), 'background', stamp),
    ...filesMatching('extension/page/**/*.entry.ts').map((file) =>
      buildScript(file, basename(file, '.entry.ts'), stamp),
    ),
    ...(pages.length > 0 ? [buildPages(pages)] : []),
    buildPairPage(),
  ]);
  cpSync(inRoot('build/icons/extension'), `${outDir}/icons`, { recursive: true });
  cpSync(inRoot('extension/manifest.json'), `${outDir}/manifest.json`);
  cpSync(inRoot('LICENSE'), `${outDir}/licences/pillion.txt`);
  writeFileSync(`${outDir}/build.json`, JSON.stringify({ stamp }));
}
