import { once } from 'node:events';
import WebSocket from 'ws';

/** A bare DevTools connection. Unlike Playwright it enables nothing, so it changes nothing about the page. */
export class Cdp {
  readonly socket: WebSocket;
  #lastId = 0;

  private constructor(socket: WebSocket) {
    this.socket = socket;
  }

  static async connect(url: string) {
    const socket = new WebSocket(url, { maxPayload: 2 ** 30 });
    await once(socket, 'open');
    socket.on('error', () => socket.terminate()).setMaxListeners(0);
    return new Cdp(socket);
  }

  send(method: string, params: object = {}): Promise<any> {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      const onClose = () => reject(new Error(`The target closed during ${method}`));
      const onMessage = (data: Buffer) => {
        const message = JSON.parse(data.toString());
        if (message.id !== id) return;
        this.socket.off('message', onMessage).off('close', onClose);
        if (message.error) reject(new Error(`${method}: ${message.error.message}`));
        else resolve(message.result);
      };
      this.socket.on('message', onMessage).once('close', onClose);
      this.socket.send(JSON.stringify({ id, method, params }));
    });
  }

  async evaluate(expression: string): Promise<any> {
    const { result, exceptionDetails } = await this.send('Runtime.evaluate', {
      expression,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  close() {
    this.socket.close();
  }
}
