import { Arch, type Configuration } from 'electron-builder';
import { basename } from 'node:path';
import { APP_ID } from '../shared/version.ts';
import { versionOf, type ElectronRuntime } from './electron-runtime.ts';
import { NODE_LICENCE } from './node-licence.ts';
import { compileSidecar } from './sidecar.ts';

const TARGET = `${process.platform}-${process.arch}`;

/** Signing has no settings here: electron-builder reads it from the environment (docs/packaging.md). */
export function packageConfig(electron: ElectronRuntime): Configuration {
  return {
    appId: APP_ID,
    productName: 'Pillion',
    artifactName: '${productName}-${version}-${os}-${arch}.${ext}',
    icon: 'build/icons/icon.png',
    directories: { output: 'dist', buildResources: 'build/package' },
    electronDist: electron.folder,
    electronVersion: versionOf(electron),
    electronLanguages: ['en-US', 'en'],
    publish: null,

    files: [
      'out/{main,preload,renderer,cli,extension,pair}/**',
      `out/sidecar/${TARGET}/{pillion-tailnet,pillion-tailnet.exe,licences.md}`,
      {
        from: 'node_modules/better-sqlite3',
        to: 'node_modules/better-sqlite3',
        filter: ['package.json', 'lib/**', `prebuilds/${TARGET}.node`],
      },
      // The fuses keep Electron from running as Node, so the CLI and the stdio bridge get a Node of their own.
      { from: 'node_modules/node/bin', to: 'node_modules/node/bin', filter: [basename(process.execPath)] },
    ],
    // People can read no licence inside the archive. electron-builder keeps those of Electron and Chromium itself.
    extraResources: [
      { from: 'LICENSE', to: 'licences/pillion.txt' },
      { from: 'node_modules/better-sqlite3/LICENSE', to: 'licences/better-sqlite3.txt' },
      { from: NODE_LICENCE, to: 'licences/node.txt' },
      ...['main', 'preload', 'renderer'].map((part) => ({ from: `out/${part}/licences`, to: 'licences' })),
    ],
    // That Node cannot read the archive, and no program can be started from inside it.
    asarUnpack: ['package.json', 'out/{cli,extension,pair,sidecar}/**', '**/node_modules/**'],
    // Everything else is bundled, so there are no dependencies to collect or rebuild.
    beforeBuild: () => Promise.resolve(false),
    beforePack({ electronPlatformName, arch }) {
      if (`${electronPlatformName}-${Arch[arch]}` !== TARGET)
        throw new Error(`The package holds this machine's Node and Electron, so only ${TARGET} can be built here.`);
      compileSidecar(process);
    },

    electronFuses: {
      runAsNode: false,
      enableNodeOptionsEnvironmentVariable: false,
      enableNodeCliInspectArguments: false,
      onlyLoadAppFromAsar: true,
      enableEmbeddedAsarIntegrityValidation: true,
      grantFileProtocolExtraPrivileges: false,
      // Apple silicon refuses to start a program whose signature the fuses have broken.
      resetAdHocDarwinSignature: true,
    },

    mac: {
      target: ['dmg', 'zip'],
      category: 'public.app-category.productivity',
      extraResources: [{ from: 'build/package/pillion', to: 'bin/pillion' }],
    },
    win: {
      target: ['nsis'],
      extraResources: [{ from: 'build/package/pillion.cmd', to: 'bin/pillion.cmd' }],
    },
    linux: {
      // No AppImage: its files move at each start, and clients and the service need the CLI's path to last.
      target: ['deb', 'tar.gz'],
      // `pillion` is the CLI.
      executableName: 'pillion-app',
      category: 'Utility',
      extraResources: [{ from: 'build/package/pillion', to: 'bin/pillion' }],
    },
  };
}
