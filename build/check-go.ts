// `npm run check:go`: gofmt and go vet, on the sidecar and the test tailnet.
import { execFileSync } from 'node:child_process';
import { ROOT } from './paths.ts';
import { GO_FLAGS, runGo, SIDECAR_SOURCE, TESTNET_SOURCE } from './sidecar.ts';

const folders = [SIDECAR_SOURCE, TESTNET_SOURCE];
for (const folder of folders) runGo(folder, ['vet', ...GO_FLAGS, '.']);

const unformatted = execFileSync('gofmt', ['-l', ...folders], { cwd: ROOT, encoding: 'utf8' });
if (unformatted) throw new Error(`Run "gofmt -w" on:\n${unformatted}`);
