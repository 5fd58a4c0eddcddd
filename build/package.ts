// `npm run package` makes the app as a folder in dist/, and the extension's zip for the stores.
// With `-- --installers` it makes this platform's installers.
import { build } from 'electron-builder';
import { zipSync } from 'fflate';
import { existsSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { readExtension } from '../app/hub/install/files.ts';
import { VERSION } from '../shared/version.ts';
import { findElectron } from './electron-runtime.ts';
import { keepNodeLicence, NODE_LICENCE } from './node-licence.ts';
import { packageConfig } from './package-config.ts';
import { inRoot, ROOT } from './paths.ts';

const { installers } = parseArgs({ options: { installers: { type: 'boolean' } } }).values;
const { PILLION_HOMEPAGE: homepage, PILLION_MAINTAINER: maintainer } = process.env;

const electron = findElectron();
if (!electron) throw new Error('Packaging needs Electron. Set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds it.');
if (installers && process.platform === 'linux' && !(homepage && maintainer))
  throw new Error('A deb names its source. Set PILLION_HOMEPAGE to a URL and PILLION_MAINTAINER to "Name <address>".');
keepNodeLicence();
if (!existsSync(inRoot(NODE_LICENCE))) throw new Error('The licence of Node is missing. Run "npm rebuild node".');

const config = packageConfig(electron);
await build({
  projectDir: ROOT,
  dir: !installers,
  publish: 'never',
  config: { ...config, extraMetadata: { homepage }, deb: { maintainer } },
});

// As built, it is stamped with no hub, so it asks the person before it trusts one.
const storeZip = inRoot('dist', `pillion-extension-${VERSION}.zip`);
writeFileSync(storeZip, zipSync(readExtension(inRoot('out/extension'))));
console.log('The app and the store zip are in dist/.');
