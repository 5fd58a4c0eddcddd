import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '../../../shared/failure.ts';
import type { HubStamp } from '../../../shared/protocol/handshake.ts';
import { readExtension } from './files.ts';

function stampOf(folder: string): string | undefined {
  const path = join(folder, 'build.json');
  return existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as { stamp: string }).stamp : undefined;
}

/** The extension that this hub serves: the built one, stamped with the hub's public key and addresses. */
export class ServedExtension {
  /** What a browser on this machine loads unpacked. */
  readonly folder: string;
  readonly build: string;
  readonly #source: string;

  constructor(home: string, packageRoot: string) {
    this.folder = join(home, 'extension');
    this.#source = join(packageRoot, 'out/extension');
    const build = stampOf(this.#source);
    if (!build) throw new Failure('not_built', 'The extension has not been built. Run "npm run build".');
    this.build = build;
  }

  write(stamp: HubStamp): void {
    if (stampOf(this.folder) !== this.build) this.#replaceFiles();
    writeFileSync(join(this.folder, 'hub.json'), JSON.stringify(stamp));
  }

  #replaceFiles(): void {
    // Their names change with each build, so they would pile up.
    rmSync(join(this.folder, 'assets'), { recursive: true, force: true });
    for (const [name, bytes] of Object.entries(readExtension(this.#source))) {
      const path = join(this.folder, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, bytes);
    }
  }
}
