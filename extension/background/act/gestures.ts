import { digestOf } from '../../../shared/consent/digest.ts';
import type { ActionFacts } from '../../../shared/consent/facts.ts';
import { Failure } from '../../../shared/failure.ts';
import type {
  Button,
  Gesture,
  Input,
  Keystroke,
  Modifier,
  Point,
  Prepared,
  Subject,
  Verdict,
} from '../../../shared/page/act.ts';
import { childFrames, pageOf, type Frame } from '../pages/frames.ts';
import { meansTheSame } from './meaning.ts';
import type { Scene } from './scene.ts';

/** The debugger's banner, an animation or a scroll in a frame may move the target between aiming and pressing. */
const ATTEMPTS = 4;
const HOVER_ATTEMPTS = 20;

export interface Located extends Prepared {
  frame: Frame;
}

/** A subject, and for one that is held the frame that holds it. */
export type Aimed = Subject & { frame?: Frame };

export interface Click {
  button?: Button;
  clicks?: number;
  modifiers?: Modifier[];
  /** The facts that the call has cleared stand for this click too. */
  covered?: boolean;
}

/** Finds a subject, going down into frames where the point or the focus lies in one. */
export async function locate(scene: Scene, { frame: known, ...subject }: Aimed, gesture: Gesture): Promise<Located> {
  const { job, turn } = scene;
  const prepare = (frame: Frame): Promise<Prepared> => scene.call(frame, 'prepare', { turn, subject, gesture });
  const start = known ?? (await pageOf(job));
  const found =
    'target' in subject
      ? await scene.enterAt(subject.target, prepare)
      : { ...(await scene.enter(start, () => prepare(start))), frame: start };
  if (!found.isFrame) return found;
  const children = await childFrames(job, found.frame);
  const number = await scene.call(found.frame, 'frameNumber', { held: found.held });
  const frame = children.find((child) => child.number === number);
  if (!frame) throw new Failure('not_allowed', 'That is inside a frame that is closed to agents. Name another target.');
  return locate(scene, gesture.kind === 'key' ? { focused: true, frame } : { point: found.point, frame }, gesture);
}

/** Hit-tests the way down to a frame, and returns the point as the input mode needs it. */
export async function reach(scene: Scene, frame: Frame, local: Point): Promise<Point> {
  let point = local;
  for (let child = frame, { parent } = frame; parent; child = parent, { parent } = parent) {
    const input = { turn: scene.turn, frame: child.number, point };
    const outer = parent;
    point = await scene.enter(outer, () => scene.call(outer, 'throughFrame', input));
  }
  return scene.trusted ? point : local;
}

/** Takes down the guards. Input that a frame never saw may have been stopped in one around it. */
export async function verdictOf(scene: Scene, frame: Frame): Promise<Verdict> {
  const [own, outer] = await Promise.all([
    scene.call(frame, 'verdict', {}),
    frame.parent && scene.frames.has(frame.parent.documentId) ? verdictOf(scene, frame.parent) : undefined,
  ]);
  return outer === 'missed' && (own === 'unseen' || own === 'hovered') ? 'missed' : own;
}

/** The browser sends input to a frame by what it last drew, which lags a scroll. */
function mayMisroute({ trusted }: Scene, located: Located): boolean {
  return trusted !== undefined && (located.frame.parent !== undefined || located.mayMisroute === true);
}

/** Moves the pointer until the target feels it. */
export async function hoverOver(scene: Scene, located: Located, point: Point): Promise<boolean> {
  const { frame } = located;
  for (let attempt = 0; attempt < HOVER_ATTEMPTS; attempt += 1) {
    await scene.input(frame, [{ type: 'move', point }]);
    if ((await scene.call(frame, 'verdict', { stayArmed: true })) === 'hovered') return true;
    if (!mayMisroute(scene, located)) break;
    await scene.activity.next(10);
  }
  return false;
}

function judge(verdict: Verdict, label: string): void {
  if (verdict === 'changed') {
    throw new Failure(
      'interrupted',
      `${label} changed or moved as the input arrived, so the rest was blocked. Take a snapshot.`,
    );
  }
  // A page that reacts to the press alone has had all that it needs.
  if (verdict !== 'pressed' && verdict !== 'landed') {
    throw new Failure('outcome_unknown', `The input was sent, but ${label} did not hear it. Take a snapshot.`);
  }
}

/** A later step's facts were cleared with the call's. They are asked about again only if they now mean something else. */
async function admit(scene: Scene, { frame, facts, held }: Located): Promise<void> {
  const fresh = facts.filter((one) => !scene.cleared.some((earlier) => meansTheSame(earlier, one)));
  await scene.clear(frame, fresh, held);
  scene.land(fresh);
}

export async function click(scene: Scene, subject: Aimed, options: Click = {}): Promise<void> {
  const { button = 'left', clicks = 1, modifiers = [], covered } = options;
  for (let attempt = 1; ; attempt += 1) {
    const located = await locate(scene, subject, { kind: 'click', button, clicks });
    const { frame, label } = located;
    const point = await reach(scene, frame, located.point);
    await admit(scene, covered ? { ...located, facts: [] } : located);
    const presses = Array.from({ length: clicks }, (_, index): Input[] => [
      { type: 'down', point, button, count: index + 1, modifiers },
      { type: 'up', point, button, count: index + 1, modifiers },
    ]).flat();
    const canPress = !mayMisroute(scene, located) || (await hoverOver(scene, located, point));
    if (canPress) await scene.input(frame, [{ type: 'move', point }, ...presses]);
    const verdict = await verdictOf(scene, frame);
    // A field's own clicks are judged by what it holds afterwards.
    if (verdict === 'pressed' && covered === undefined)
      scene.notes.push('The page reacted to the press itself, so no click followed.');
    if (canPress && verdict !== 'missed') return judge(verdict, label);
    if (attempt === ATTEMPTS) {
      throw new Failure(
        'unstable',
        `${label} moves or changes whenever the pointer comes, so it was not clicked. Take a snapshot.`,
      );
    }
  }
}

/** Sends keys or text to the element that has been given the focus. */
export async function sendKeys(
  scene: Scene,
  { frame, label }: Pick<Located, 'frame' | 'label'>,
  inputs: Input[],
): Promise<void> {
  // One at a time, so that none is on its way when the page navigates or opens a dialog.
  for (const input of inputs) await scene.input(frame, [input]);
  const verdict = await scene.call(frame, 'verdict', {});
  if (verdict !== 'missed') return judge(verdict, label);
  throw new Failure('interrupted', `${label} lost the focus, so the keys were blocked. Take a snapshot.`);
}

export async function press(scene: Scene, subject: Aimed, stroke: Keystroke): Promise<void> {
  const located = await locate(scene, subject, { kind: 'key', stroke });
  await admit(scene, located);
  await scene.call(located.frame, 'focus', { held: located.held, replace: false });
  await sendKeys(scene, located, [{ type: 'key', stroke }]);
}

export async function hover(scene: Scene, target: string): Promise<void> {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt += 1) {
    const located = await locate(scene, { target }, { kind: 'hover' });
    const point = await reach(scene, located.frame, located.point);
    await admit(scene, located);
    const felt = await hoverOver(scene, located, point);
    await verdictOf(scene, located.frame);
    if (felt) return;
  }
  throw new Failure('unstable', 'The target moves or is covered whenever the pointer comes. Take a snapshot.');
}

/** Whether a repeat is about to do just what the first time did. */
export function sameFacts(facts: ActionFacts[], earlier: ActionFacts[]): boolean {
  const known = new Set(earlier.map(digestOf));
  return facts.every((one) => known.has(digestOf(one)));
}
