import { copyFileSync } from 'node:fs';
import { filesMatching, inRoot } from './paths.ts';

export const NODE_LICENCE = 'node_modules/node/LICENSE';

/** The `node` package takes its program from another, which holds the licence, and which npm's next install removes. */
export function keepNodeLicence(): void {
  const [licence] = filesMatching('node_modules/node/node_modules/node-*-{x64,arm64}/LICENSE');
  if (licence) copyFileSync(licence, inRoot(NODE_LICENCE));
}
