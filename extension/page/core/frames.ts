import { Failure } from '../../../shared/failure.ts';
import type { Box } from '../../../shared/page/core.ts';
import { isSeen } from './seen.ts';
import { queryAll } from './tree.ts';

export const FRAME_OWNERS = 'iframe,frame,object,embed,fencedframe';

const numbers = new WeakMap<object, number>();
const greetings = new Map<string, Promise<void>>();

export function expectFrame(token: string, frame: number): void {
  const { promise, resolve } = Promise.withResolvers<void>();
  const hear = (event: MessageEvent): void => {
    if (event.data !== token || !event.source || !event.isTrusted) return;
    event.stopImmediatePropagation();
    removeEventListener('message', hear, true);
    numbers.set(event.source, frame);
    resolve();
  };
  addEventListener('message', hear, true);
  greetings.set(token, promise);
}

export async function awaitFrame(token: string): Promise<void> {
  await greetings.get(token);
  greetings.delete(token);
}

/** The number of the last document that greeted us from this element. Only the worker knows if it is still there. */
export function frameNumberOf(element: Element): number | undefined {
  const { contentWindow } = element as HTMLIFrameElement;
  return contentWindow ? numbers.get(contentWindow) : undefined;
}

export function seenFrameNumbers(): number[] {
  const seen = queryAll(FRAME_OWNERS).filter(
    (owner) => owner.clientWidth > 2 && owner.clientHeight > 2 && isSeen(owner),
  );
  return seen.flatMap((owner) => frameNumberOf(owner) ?? []);
}

export function frameOwner(frame: number): Element {
  const owner = queryAll(FRAME_OWNERS).find((element) => frameNumberOf(element) === frame);
  if (!owner) throw new Failure('stale_ref', `Frame f${frame} is gone. Take a new snapshot.`);
  return owner;
}

/** The element's box inside its border and padding, in this frame's viewport. */
export function contentBox(element: Element): Box {
  const { x, y, width, height } = element.getBoundingClientRect();
  const style = getComputedStyle(element);
  const scale = width / (element as HTMLElement).offsetWidth || 1;
  const edge = (side: 'Left' | 'Top' | 'Right' | 'Bottom'): number =>
    (parseFloat(style[`border${side}Width`]) + parseFloat(style[`padding${side}`])) * scale;
  return {
    x: x + edge('Left'),
    y: y + edge('Top'),
    width: width - edge('Left') - edge('Right'),
    height: height - edge('Top') - edge('Bottom'),
  };
}
