import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../../shared/failure.ts';
import type { HubStamp } from '../../../shared/protocol/handshake.ts';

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
    if (stampOf(this.folder) !== this.build) cpSync(this.#source, this.folder, { recursive: true });
    writeFileSync(join(this.folder, 'hub.json'), JSON.stringify(stamp));
  }
}
