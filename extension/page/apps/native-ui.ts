// While a call runs, nothing that it does may take over the person's screen or wait for them there.
import { isPersons, STAND_INS, type StandIns } from './saved-copies.ts';
import { override, wordsOf, type Fields } from './values.ts';

export interface Watcher {
  /** `what` is the kind of native UI, and `line` says what became of it. */
  intercepted(what: string, line: string): void;
  printed(): void;
  /** As ABP's BinaryData or BinaryDataReference. */
  downloaded(file: Fields): void;
}

type Native = (...args: unknown[]) => unknown;

const refuse = (): Promise<never> =>
  Promise.reject(new DOMException('Not allowed during an agent call.', 'NotAllowedError'));

/** Returns the function that puts everything back. */
export function guardNativeUi(watcher: Watcher): () => void {
  const undo: (() => void)[] = [];
  const blobs = new Map<unknown, unknown>();

  function trap(
    owner: object | undefined,
    name: string,
    stand: (args: unknown[], original: () => unknown, self: unknown) => unknown,
  ): void {
    const original = owner && (Reflect.get(owner, name) as Native | undefined);
    if (!owner || !original) return;
    // A page may keep the proxy, which must then behave as the original does.
    const handler: ProxyHandler<Native> = {
      apply(target, self, args: unknown[]) {
        const call = (): unknown => Reflect.apply(target, self, args);
        return isPersons() ? call() : stand(args, call, self);
      },
    };
    undo.push(override(owner, name, new Proxy(original, handler)), () => delete handler.apply);
  }

  function block(owner: object | undefined, name: string, what: string, result: () => unknown): void {
    trap(owner, name, () => {
      watcher.intercepted(what, `${what} was blocked`);
      return result();
    });
  }

  function takesDownload(target: unknown): boolean {
    if (!(target instanceof HTMLAnchorElement) || !target.hasAttribute('download')) return false;
    const { href, download: filename } = target;
    const content = blobs.get(href);
    const mimeType =
      (content instanceof Blob && content.type) || /^data:([^;,]+)/.exec(href)?.[1] || 'application/octet-stream';
    const name = filename || (href.startsWith('http') ? target.pathname : undefined);
    watcher.downloaded({ ...(content ? { content } : { downloadUrl: href }), mimeType, filename: name });
    watcher.intercepted('a scripted download', 'a download was kept off the device');
    return true;
  }

  const dismiss =
    (type: string, result: unknown): StandIns[string] =>
    ([message]) => {
      watcher.intercepted(`${type}()`, `${type} dialog was dismissed: ${wordsOf(message, 300)}`);
      return result;
    };

  function standInFor(target: Window, print: () => void): void {
    const standIns = {
      alert: dismiss('alert', undefined),
      confirm: dismiss('confirm', false),
      prompt: dismiss('prompt', null),
      print,
    };
    undo.push(override(target, STAND_INS, standIns));
    for (const [name, standIn] of Object.entries(standIns)) trap(target, name, standIn);
  }

  /** Apps often print from a frame that they make for the purpose, and no PDF can be made of one frame. */
  function guardFrames(): void {
    const { prototype } = HTMLIFrameElement;
    const original = Object.getOwnPropertyDescriptor(prototype, 'contentWindow') ?? {};
    function get(this: HTMLIFrameElement): Window | null {
      const inner = original.get?.call(this) as Window | null;
      const print = (): void => {
        const content = new Blob(['<!doctype html>', this.contentDocument?.documentElement.outerHTML ?? '']);
        watcher.downloaded({ content, mimeType: 'text/html', filename: 'printed-frame.html' });
      };
      if (inner && this.contentDocument && !Reflect.has(inner, STAND_INS)) standInFor(inner, print);
      return inner;
    }
    Reflect.defineProperty(prototype, 'contentWindow', { ...original, get });
    undo.push(() => Reflect.defineProperty(prototype, 'contentWindow', original));
  }

  standInFor(window, () => watcher.printed());
  guardFrames();
  block(window, 'open', 'window.open()', () => null);
  for (const name of ['showOpenFilePicker', 'showSaveFilePicker', 'showDirectoryPicker'])
    block(window, name, 'a file picker', refuse);
  for (const name of ['read', 'readText', 'write', 'writeText'])
    block(navigator.clipboard, name, 'the clipboard', refuse);
  block(navigator, 'share', 'a share sheet', refuse);
  block(window.Notification, 'requestPermission', 'a permission prompt', async () => Notification.permission);

  // A page often revokes a download's address straight after the click.
  trap(URL, 'createObjectURL', ([blob], original) => {
    const address = original();
    blobs.set(address, blob);
    return address;
  });
  trap(HTMLElement.prototype, 'click', (_args, original, self) => (takesDownload(self) ? undefined : original()));
  trap(HTMLAnchorElement.prototype, 'dispatchEvent', ([event], original, self) =>
    event instanceof MouseEvent && event.type === 'click' && takesDownload(self) ? false : original(),
  );
  // A frame that has gone to another origin refuses its steps.
  return () => undo.forEach((step) => void Promise.try(step).catch(() => undefined));
}
