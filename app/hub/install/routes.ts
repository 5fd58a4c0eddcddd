import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import type { HttpBindings } from '@hono/node-server';
import mime from 'mime';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { toFailureData } from '../../../shared/failure.ts';
import { DOWNLOADS, type UpdateStatus } from '../../../shared/protocol/install.ts';
import type { Services } from '../services.ts';
import { packAndroidCrx, packZip } from './packages.ts';

const OWN = ["'self'"];
const NONE = ["'none'"];
const PACKAGES = [
  { path: DOWNLOADS.desktop, type: 'application/zip', pack: packZip },
  { path: DOWNLOADS.android, type: 'application/octet-stream', pack: packAndroidCrx },
];

/** The pairing and update pages, and their downloads. None needs a sign-in, so none may hold a secret. */
export function serveInstallPages({
  listener,
  addresses,
  pairing,
  devices,
  extension,
  home,
  packageRoot,
}: Services): void {
  const routes = new Hono<{ Bindings: HttpBindings }>();
  const guard = secureHeaders({
    contentSecurityPolicy: {
      defaultSrc: OWN,
      styleSrc: [...OWN, "'unsafe-inline'"],
      imgSrc: [...OWN, 'data:'],
      frameAncestors: NONE,
      formAction: NONE,
    },
    // With no referrer at all, a browser may send "Origin: null", which the listener refuses.
    referrerPolicy: 'same-origin',
    // These are for https, and only draw a warning on plain http.
    strictTransportSecurity: false,
    crossOriginOpenerPolicy: false,
    originAgentCluster: false,
  });
  routes.use('/pair/*', guard).use('/update/*', guard);
  routes.onError((error, context) => context.json(toFailureData(error), 500));

  const pages = join(packageRoot, 'out/pair');
  routes.on('GET', ['/pair', '/update'], async (context) =>
    context.html(await readFile(join(pages, 'index.html'), 'utf8'), 200, { 'cache-control': 'no-cache' }),
  );
  routes.get('/pair/assets/:name{[\\w-]+\\.\\w+}', async (context) => {
    const name = context.req.param('name');
    const bytes = await readFile(join(pages, 'assets', name)).catch(() => undefined);
    if (!bytes) return context.notFound();
    return context.body(bytes, 200, {
      'content-type': mime.getType(name) ?? '',
      'cache-control': 'max-age=31536000, immutable',
    });
  });

  // A package changes only with the addresses that are stamped into it.
  const packed = new Map<string, Promise<Uint8Array<ArrayBuffer>>>();
  addresses.on('change', () => packed.clear());
  for (const { path, type, pack } of PACKAGES) {
    routes.get(path, async (context) => {
      const bytes = packed.get(path) ?? pack(home, extension.folder);
      packed.set(path, bytes);
      bytes.catch(() => packed.delete(path));
      const disposition = `attachment; filename="${basename(path)}"`;
      return context.body(await bytes, 200, {
        'content-type': type,
        'content-disposition': disposition,
        'cache-control': 'no-store',
      });
    });
  }

  routes.post(
    '/pair/status',
    bodyLimit({ maxSize: 100, onError: (context) => context.body(null, 413) }),
    async (context) => {
      const status = pairing.peek(await context.req.text());
      return status ? context.json(status) : context.body(null, 429);
    },
  );
  routes.post('/update/status', (context) => {
    const nodeId = listener.peerOf(context.env.incoming)?.nodeId;
    const builds = devices
      .list()
      .flatMap(({ record }) => (record.peer?.nodeId === nodeId ? [record.profile.build] : []));
    const state =
      builds.length === 0 ? 'unpaired' : builds.every((build) => build === extension.build) ? 'current' : 'outdated';
    return context.json<UpdateStatus>({ state });
  });
  listener.routes.route('/', routes);
}
