import { once } from 'node:events';
import { createReadStream, statSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import mime from 'mime';
import { ROOT } from './util.ts';

export const PYTHON_MANUAL = '/usr/share/doc/python3.11/html';

export interface Received {
  method: string;
  host: string;
  path: string;
  query: URLSearchParams;
  headers: IncomingMessage['headers'];
  body: string;
  bytes: Buffer;
}

type Route = (request: Received, response: ServerResponse) => unknown;

export type Site = Awaited<ReturnType<typeof startSite>>;

/** One server for every `*.test` host. It serves the Python manual at /python/ and npm packages at /npm/. */
export async function startSite() {
  const routes = new Map<string, Route>();
  const folders = new Map([
    ['/python/', PYTHON_MANUAL],
    ['/npm/', join(ROOT, 'node_modules')],
  ]);
  const requests: Received[] = [];
  let pages = 0;

  function serveFile(path: string, response: ServerResponse) {
    const [prefix, folder] = [...folders].find(([each]) => path.startsWith(each)) ?? [];
    const file =
      prefix &&
      folder &&
      join(folder, decodeURIComponent(path.slice(prefix.length)), path.endsWith('/') ? 'index.html' : '');
    if (!file || !statSync(file, { throwIfNoEntry: false })?.isFile())
      return response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found');
    return createReadStream(file).pipe(
      response.writeHead(200, { 'content-type': mime.getType(file) ?? 'application/octet-stream' }),
    );
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const {
      hostname: host,
      pathname: path,
      searchParams: query,
    } = new URL(request.url!, `http://${request.headers.host}`);
    const bytes = await buffer(request);
    const received = {
      method: request.method!,
      host,
      path,
      query,
      headers: request.headers,
      body: bytes.toString(),
      bytes,
    };
    requests.push(received);
    const route = routes.get(path);
    if (!route) return void serveFile(path, response);
    const body = await route(received, response);
    if (typeof body === 'string') response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(body);
  }

  const server = createServer((request, response) => void serve(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const url = (path: string, host = 'site.test') => `http://${host}:${port}${path}`;

  return {
    server,
    port,
    url,
    /** Everything that the server has been sent: the truth about what an action did. */
    requests,
    received: (path: string, method?: string) =>
      requests.filter((each) => each.path === path && (!method || each.method === method)),
    /** A route that returns a string serves it as HTML. Otherwise it answers by itself. */
    route: (path: string, route: Route) => void routes.set(path, route),
    folder: (prefix: string, folder: string) => void folders.set(prefix, folder),
    /** Serves this HTML at a fresh address, and returns it. */
    page(html: string, host?: string) {
      const path = `/page/${++pages}/`;
      routes.set(path, () => (/^\s*<!doctype/i.test(html) ? html : `<!doctype html>${html}`));
      return url(path, host);
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
