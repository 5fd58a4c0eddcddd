import { app, protocol, session } from 'electron';
import mime from 'mime/lite';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

const SCHEME = 'pillion';
export const CONSOLE_URL = `${SCHEME}://console/index.html`;

/** React Aria adds one fixed style element, for touch handling. */
const REACT_ARIA_STYLE = "'sha256-38RhXrc7EdReTKsOm23ZPOCUgniTUUcjky8QOOrQx6o='";

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  `style-src 'self' ${REACT_ARIA_STYLE}`,
  "font-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** The copy buttons need it. It cannot read the clipboard. */
const ALLOWED_PERMISSION = 'clipboard-sanitized-write';

async function consoleFile(request: Request): Promise<Response> {
  // The URL parser has resolved every `..`, and the path is never decoded.
  const file = join(import.meta.dirname, '../renderer', new URL(request.url).pathname);
  const headers = { 'Content-Type': mime.getType(file) ?? 'text/plain', 'Content-Security-Policy': POLICY };
  return readFile(file).then(
    (bytes) => new Response(bytes, { headers }),
    () => new Response(null, { status: 404 }),
  );
}

/** Confines Chromium to the console's own files. It must run before the app is ready. */
export function lockDown(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  // The hub uses Node's network stack. Chromium's has no business anywhere.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
  app.commandLine.appendSwitch('no-proxy-server');
  // A page of text needs no GPU, whose process would hold its memory all day.
  app.disableHardwareAcceleration();

  app.on('session-created', (created) => {
    // With any language set, Chromium downloads its dictionary.
    created.setSpellCheckerLanguages([]);
    created.setSpellCheckerEnabled(false);
    created.setPermissionCheckHandler((_, permission) => permission === ALLOWED_PERMISSION);
    created.setPermissionRequestHandler((_, permission, answer) => answer(permission === ALLOWED_PERMISSION));
    created.on('will-download', (event) => event.preventDefault());
  });
  app.on('web-contents-created', (_, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-frame-navigate', (event) => event.preventDefault());
  });
  app.once('ready', () => session.defaultSession.protocol.handle(SCHEME, consoleFile));
}
