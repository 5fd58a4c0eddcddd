import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

export type FlakyLink = Awaited<ReturnType<typeof startFlakyLink>>;

/** Stands between a browser and the hub, on loopback, and misbehaves on request. */
export async function startFlakyLink(hubPort: number, { delayMs = 0 } = {}) {
  const sockets = new Set<Socket>();
  const silenced = new WeakSet<Socket>();
  function carry(from: Socket, to: Socket) {
    const pass = (step: () => unknown) => silenced.has(from) || (delayMs > 0 ? setTimeout(step, delayMs) : step());
    sockets.add(from.setNoDelay());
    from.on('data', (chunk) => pass(() => to.write(chunk)));
    from.on('error', () => from.destroy());
    from.on('close', () => sockets.delete(from) && pass(() => to.end()));
  }
  const server = createServer((browser) => {
    const hub = connect(hubPort, '127.0.0.1');
    carry(browser, hub);
    carry(hub, browser);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const cut = () => sockets.forEach((socket) => socket.destroy());
  return {
    /** Sends the browser's connections to the hub through here, while it still dials the hub's own address. */
    browserFlag: `--host-resolver-rules=MAP 127.0.0.1:${hubPort} 127.0.0.1:${port}, MAP *.test 127.0.0.1, MAP * ~NOTFOUND`,
    cut,
    /** Swallows everything on the present connections, their closing included, as a sleeping laptop's network does. */
    goHalfOpen: () => sockets.forEach((socket) => silenced.add(socket)),
    close() {
      server.close();
      cut();
    },
  };
}
