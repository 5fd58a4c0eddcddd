import type { Services } from '../services.ts';

const PAIRING_PAGE = `<!doctype html><meta charset="utf-8"><title>Pair with Pillion</title>
<h1>Pair this browser</h1><p>Load the Pillion extension, and keep this tab open. The browser then pairs itself.</p>`;

export function serveInstallPages({ listener }: Services): void {
  listener.routes.get('/pair', (context) => context.html(PAIRING_PAGE));
}
