import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '../../../shared/failure.ts';
import type { HubStamp } from '../../../shared/protocol/handshake.ts';
import { readExtension } from './files.ts';

function stampIn(folder: string): string | undefined {
  const path = join(folder, 'build.json');
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

/** The extension that this hub serves: the built one, stamped with the hub's public key and addresses. */
export class ServedExtension {
  /** What a browser on this machine loads unpacked. */
  readonly folder: string;
  readonly build: string;
  readonly #source: string;
  readonly #stamp: string;

  constructor(home: string, packageRoot: string) {
    this.folder = join(home, 'extension');
    this.#source = join(packageRoot, 'out/extension');
    const stamp = stampIn(this.#source);
    if (!stamp) throw new Failure('not_built', 'The extension has not been built. Run "npm run build".');
    this.#stamp = stamp;
    this.build = (JSON.parse(stamp) as { stamp: string }).stamp;
  }

  write(stamp: HubStamp): void {
    // Compared as text, so that a stamp which a crash cut short is replaced like any other.
    if (stampIn(this.folder) !== this.#stamp) this.#replaceFiles();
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
