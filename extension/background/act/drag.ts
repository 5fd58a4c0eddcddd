import { Failure } from '../../../shared/failure.ts';
import type { Input, Point } from '../../../shared/page/act.ts';
import { onDebuggerEvent } from '../debugger/session.ts';
import { frameOf } from '../pages/targets.ts';
import { hoverOver, locate, reach, verdictOf, type Located } from './gestures.ts';
import type { Scene } from './scene.ts';
import { settle } from './settle.ts';

/** Libraries start a drag once the pointer has gone some way, up to about this far. */
const START_STEPS = [4, 8, 12];
/** Some look where the pointer is on an interval of their own, which a hidden tab runs once a second. */
const DWELL_MS = 120;
const HIDDEN_DWELL_MS = 1200;
const INTERCEPT_MS = 2000;

function button(type: 'down' | 'up', point: Point): Input {
  return { type, point, button: 'left', count: 1, modifiers: [] };
}

async function carry(scene: Scene, start: Located, from: Point, zone: number): Promise<void> {
  const { frame, held, label } = start;
  const { trusted } = scene;
  const moveTo = async (point: Point): Promise<void> => {
    await scene.input(frame, [{ type: 'move', point }]);
    await scene.call(frame, 'progress', { loading: false, fetched: [] });
  };
  await scene.input(frame, [{ type: 'move', point: from }, button('down', from)]);
  if ((await verdictOf(scene, frame)) !== 'landed') {
    await scene.input(frame, [button('up', from)]);
    throw new Failure('interrupted', `${label} moved as it was pressed, so nothing was dragged. Take a snapshot.`);
  }
  for (const step of START_STEPS) await moveTo({ x: from.x + step, y: from.y + step / 4 });
  await settle(scene);
  const { point: local, native } = await scene.call(frame, 'dropPoint', { held: zone });
  for (const giveUpAt = Date.now() + INTERCEPT_MS; native && trusted && !trusted.drag && Date.now() < giveUpAt;) {
    await scene.activity.next(5);
  }
  const to = await reach(scene, frame, local);
  await verdictOf(scene, frame);
  // A zone hears of the drag on one move and accepts it on the next.
  for (const offset of [2, 1, 0]) await moveTo({ x: to.x - offset, y: to.y });
  await new Promise((resolve) => setTimeout(resolve, trusted || scene.turn.visible ? DWELL_MS : HIDDEN_DWELL_MS));
  await settle(scene);
  if (await scene.call(frame, 'isOverDropZone', { from: held, held: zone, point: local })) {
    return scene.input(frame, [button('up', to)]);
  }
  await moveTo(from);
  await scene.input(frame, [button('up', from)]);
  throw new Failure('covered', 'Something else was over the end target, so the item was taken back. Take a snapshot.');
}

/** Works for HTML5 drag and drop, and for pages that follow the pointer themselves. */
export async function drag(scene: Scene, startTarget: string, endTarget: string): Promise<void> {
  const { job, trusted } = scene;
  const start = await locate(scene, { target: startTarget }, { kind: 'grab' });
  const { frame } = start;
  if ((await frameOf(job, endTarget)).documentId !== frame.documentId) {
    throw new Failure(
      'unsupported',
      'Both ends of a drag must be in the same frame. Look for a menu that moves the item.',
    );
  }
  const { held: zone, facts } = await scene.call(frame, 'dropFacts', { from: start.held, target: endTarget });
  const from = await reach(scene, frame, start.point);
  await scene.clear(frame, facts, start.held);
  scene.land(facts);
  if (!trusted) return carry(scene, start, from, zone);
  // Left to itself, the browser would hand the drag to the operating system and the person's own mouse.
  const stopHearing = onDebuggerEvent(job.tab.id, (method, params) => {
    if (method !== 'Input.dragIntercepted') return;
    const { data } = params as { data: { items: { mimeType: string; data: string }[] } };
    // The browser would open a link that is dropped on nothing.
    const items = data.items.filter((item) => item.mimeType !== 'text/uri-list' || job.allows(item.data));
    trusted.drag = { data: { ...data, items } };
  });
  try {
    await trusted.send('Input.setInterceptDrags', { enabled: true });
    await hoverOver(scene, start, from);
    await carry(scene, start, from, zone);
  } finally {
    stopHearing();
    // The tab may have closed.
    trusted.send('Input.setInterceptDrags', { enabled: false }).catch(() => {});
  }
}
