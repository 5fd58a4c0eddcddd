import type { ActionFacts } from '../consent/facts.ts';
import { Failure } from '../failure.ts';
import type { Box } from './core.ts';

export const MODIFIERS = ['Control', 'Meta', 'Alt', 'Shift'] as const;
export type Modifier = (typeof MODIFIERS)[number];
export type Button = 'left' | 'middle' | 'right';
export type Direction = 'down' | 'up' | 'left' | 'right' | 'top' | 'bottom';

/** Released, never pressed, to learn whether input reaches a page yet or to push a mouse move through. The page does not hear it. */
export const TEST_KEY = 'F24';

export function tooLate(): Failure {
  return new Failure('expired', 'The action ran out of time, so the rest of it was not done. Take a snapshot.');
}

export interface Point {
  x: number;
  y: number;
}

export interface Keystroke {
  key: string;
  code: string;
  keyCode: number;
  /** What it types. */
  text?: string;
  modifiers: Modifier[];
}

/** Names an element for the rest of one action, even if its selector or its label stops matching. */
export type Held = number;

/** One unit of input. The debugger sends it, or the page script imitates it. */
export type Input =
  | { type: 'move'; point: Point }
  | { type: 'down' | 'up'; point: Point; button: Button; count: number; modifiers: Modifier[] }
  | { type: 'key'; stroke: Keystroke }
  | { type: 'text'; text: string };

/** One action's stay in a document. It begins with the first operation that names it, and ends with `finish`. */
export interface Turn {
  id: string;
  synthetic: boolean;
  deadline: number;
  /** The person may be looking, so the target is outlined. */
  visible: boolean;
  /** For synthetic input: the dialog that the agent has asked to accept. */
  accept?: { message: string; text?: string };
}

export type Subject = { target: string } | { point: Point } | { held: Held } | { focused: true };

export type Gesture =
  | { kind: 'click'; button: Button; clicks: number }
  | { kind: 'hover' | 'grab' }
  | { kind: 'key'; stroke: Keystroke };

export interface Prepared {
  held: Held;
  /** As in a snapshot: `button "Save" e4`. */
  label: string;
  facts: ActionFacts[];
  /** In the frame's own viewport. */
  point: Point;
  /** The point or the focus is inside the frame that `held` names, and `point` is in that frame's viewport. */
  isFrame?: boolean;
  /** The page has frames, and scrolled. The browser may still route input by where they were. */
  mayMisroute?: boolean;
}

/**
 * What the guard saw. `missed`: the input came to the wrong element and was blocked whole. `pressed`: the target took
 * the press and then made way, as menus do. `changed`: it was relabelled, swapped or moved, and the rest was blocked.
 */
export type Verdict = 'unseen' | 'hovered' | 'missed' | 'landed' | 'pressed' | 'changed';

export type FieldValue = string | boolean | string[];

export interface FieldEntry {
  target: string;
  value: FieldValue;
  /** If the text brings up an option of that name, it is clicked. */
  picks?: boolean;
}

/** `text`, `value`, `select` and `check` are written by the page script. The others need keys or clicks. */
export type FieldMethod = 'text' | 'value' | 'select' | 'check' | 'rich' | 'segments' | 'toggle' | 'combobox';

export interface PlannedField extends Pick<Prepared, 'held' | 'label'> {
  method: FieldMethod;
  /** The text ended with a newline, which a one-line field takes as Enter. */
  endsWithEnter: boolean;
  /** Its entry `picks`, and it has a list of the page's own. */
  suggests: boolean;
}

export interface Readback {
  /** `unshown`: a list of the page's own took the click on its option, and shows no sign of it. */
  state: 'exact' | 'reformatted' | 'refused' | 'unshown';
  /** Masked. */
  holds: string;
}

/** A document as an action leaves it. `text` is what changed. */
export interface Ending {
  text: string;
  url: string;
  title: string;
  hidden: boolean;
}

/** What the action has set going in one document. */
export interface Progress {
  busy: boolean;
  lateProbe: boolean;
  /** The document has begun to navigate away, or to download. */
  started?: 'navigation' | 'download';
  /** A dialog that synthetic input had to cancel. */
  dialog?: { type: string; message: string };
  popup?: { url: string; blocked: boolean };
  /** The file input whose chooser the action would have opened. */
  chooser?: Held;
  /** Asked for with `wrapUp`, and given when the document is quiet. */
  wrapped?: { ending: Ending; read: Readback[] };
}

export interface UploadFile {
  name: string;
  type: string;
  base64: string;
}

export interface ActOps {
  /** Whether the probe is in this document. */
  hasProbe(input: object): boolean;
  begin(input: { turn: Turn }): void;
  /** Finds the subject and collects the facts. For the pointer it also scrolls, hit-tests and arms the guard. */
  prepare(input: { turn: Turn; subject: Subject; gesture: Gesture }): Prepared;
  /** Carries a child frame's point into this frame, and checks that nothing here covers it. */
  throughFrame(input: { turn: Turn; frame: number; point: Point }): Point;
  box(input: { held: Held }): Box;
  frameNumber(input: { held: Held }): number | undefined;
  /** Gives focus and arms the guard for keys. `replace` selects the field's text. */
  focus(input: { held: Held; replace: boolean }): void;
  /** The browser drops input for a page that it has not drawn yet, such as one opened in the background. */
  takesInput(input: object): boolean;
  imitate(input: { inputs: Input[] }): void;
  /** Disarms the guard, unless the pointer has only hovered and `stayArmed` is set. */
  verdict(input: { stayArmed?: boolean }): Verdict;
  /**
   * `loading`: the worker sees a script on its way. `fetched`: scripts that have come, and may not have run yet.
   * `wrapUp`: the action ends once it is quiet, with these fields to read back. Answering that now saves two trips.
   */
  progress(input: { loading: boolean; fetched: string[]; wrapUp?: Held[] }): Progress;
  /** Ends the turn. `report` asks for what changed; `drafted` says that the last `progress` has told it. */
  finish(input: { report: boolean; drafted?: boolean }): Ending;

  /** With `skipMissing`, a target that may be in another frame gives null. */
  planFields(input: { turn: Turn; entries: FieldEntry[]; skipMissing: boolean }): {
    fields: (PlannedField | null)[];
    /** With `skipMissing`, when all are here: what `fieldFacts` would give with no `enter`. */
    facts?: ActionFacts[];
  };
  /** Checks the planned values, and gives the facts as they will be once all are written. */
  fieldFacts(input: { fields: Held[]; enter?: Keystroke }): ActionFacts[];
  /** Writes fields in order. It stops early when one starts work that the next may depend on, or fails. */
  writeFields(input: { fields: Held[]; blur: boolean }): {
    written: number;
    failure?: { code: string; message: string };
  };
  /** Throws when a field cannot be set at this moment. */
  checkField(input: { field: Held }): void;
  readBack(input: { fields: Held[] }): Readback[];
  segments(input: { field: Held }): { held: Held; text: string }[];
  findOption(input: { field: Held; value: string }): {
    option?: { held: Held; selected: boolean; exact: boolean };
    open: boolean;
    editable: boolean;
    multiple: boolean;
    offered: string[];
    /** No option has the value, but it stands beside the field. Lists of several choices leave out those made. */
    chosen: boolean;
  };

  dropFacts(input: { from: Held; target: string }): Pick<Prepared, 'held' | 'facts'>;
  /** Scrolls the drop zone into view during a drag. */
  dropPoint(input: { held: Held }): { point: Point; native: boolean };
  isOverDropZone(input: { from: Held; held: Held; point: Point }): boolean;

  findUpload(input: { turn: Turn; target: string }): Pick<Prepared, 'held' | 'label'> & {
    route: 'input' | 'button' | 'zone';
  };
  /** Adds a piece to the file at `index`, since one message cannot carry a large file. */
  receiveFile(input: UploadFile & { index: number }): void;
  /** False when the element is no file input and does not take dropped files. */
  giveFiles(input: { held: Held }): boolean;

  scroll(input: { turn: Turn; target?: string; direction?: Direction; pixels?: number }): {
    position: string;
    wholePage: boolean;
  };
  /** Hands the element to the next script in the page's world that asks for it by this event name. */
  lend(input: { target: string; eventName: string }): void;
  /** Masks what secret fields hold, wherever it appears in these lines. */
  maskSecrets(input: { lines: string[] }): string[];
  beforeLeaving(input: object): { unsaved: boolean; mayAsk: boolean };
  /** Moves within the entries of this origin, which are the only ones that a page may know. */
  historyEntry(input: { step: number; go: boolean }): string | undefined;
  /** Lets the tasks that the page has queued run, and gives its HTTP status. */
  arrived(input: object): { status: number };
}
