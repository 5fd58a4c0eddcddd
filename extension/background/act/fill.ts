import type { ActionFacts } from '../../../shared/consent/facts.ts';
import { Failure } from '../../../shared/failure.ts';
import type { FieldEntry, FieldValue, Held, Input, PlannedField, Readback } from '../../../shared/page/act.ts';
import { quoted } from '../../../shared/page/wording.ts';
import { hasCode } from '../pages/call.ts';
import { pageOf, type Frame } from '../pages/frames.ts';
import { click, press, sendKeys } from './gestures.ts';
import { parseKey, strokeFor } from './keys.ts';
import type { Scene } from './scene.ts';
import { settle } from './settle.ts';

const MAX_SLOW_CHARACTERS = 2000;
const ENTER = parseKey('Enter');
const BACKSPACE: Input = { type: 'key', stroke: parseKey('Backspace') };

interface Field extends PlannedField {
  frame: Frame;
  value: FieldValue;
}

interface Manner {
  submit?: boolean;
  slowly?: boolean;
  /** Leave the last field, as a person does who has filled a form. Pages validate and save on that. */
  blur?: boolean;
}

function keysFor(text: string): Input[] {
  return Array.from(text.replaceAll(/\r\n?/g, '\n'), (character): Input => {
    if (character === '\t') return { type: 'text', text: character };
    return { type: 'key', stroke: character === '\n' ? ENTER : strokeFor(character) };
  });
}

async function replaceText(scene: Scene, field: Field, held: number, inputs: Input[]): Promise<void> {
  await scene.call(field.frame, 'focus', { held, replace: true });
  await sendKeys(scene, field, inputs.length > 0 ? inputs : [BACKSPACE]);
}

async function choose(scene: Scene, field: Field, value: string): Promise<void> {
  const { frame, held, label } = field;
  const look = (): ReturnType<typeof scene.call<'findOption'>> =>
    scene.call(frame, 'findOption', { field: held, value });
  let list = await look();
  if (!list.option && !list.open) {
    await click(scene, { held, frame }, { covered: true });
    await settle(scene);
    list = await look();
  }
  const unfiltered = list;
  if (!list.option && list.editable) {
    await replaceText(scene, field, held, keysFor(value.replaceAll(/\s/g, ' ')));
    await settle(scene);
    list = await look();
  }
  const { option } = list;
  if (!option) {
    if (list.editable && unfiltered.chosen) {
      // Takes back the search, without a Backspace that could remove a choice.
      await replaceText(scene, field, held, [{ type: 'text', text: '' }]);
      scene.notes.push(`${label} does not offer ${quoted(value)}, but shows it already.`);
      return;
    }
    const offered = list.offered.length > 0 ? list.offered : unfiltered.offered;
    const offers = offered.map((name) => quoted(name)).join(', ') || 'none';
    throw new Failure('option_not_found', `${label} shows no option ${quoted(value)}. It shows ${offers}.`);
  }
  // In a list of several choices, a click would take it away again.
  if (option.selected && list.multiple) return;
  await click(scene, { held: option.held, frame }, { covered: option.exact });
  await settle(scene);
}

async function write(scene: Scene, frame: Frame, fields: Held[], blur: boolean): Promise<void> {
  const { failure } = await scene.call(frame, 'writeFields', { fields, blur });
  if (failure) throw new Failure(failure.code, failure.message);
}

/** Many such fields drop their text when they are left, unless its option was chosen. Others take any text. */
async function fillSuggesting(scene: Scene, { frame, held, value }: Field): Promise<void> {
  await write(scene, frame, [held], false);
  await settle(scene);
  const { option, multiple } = await scene.call(frame, 'findOption', { field: held, value: String(value) });
  if (option && !(option.selected && multiple)) {
    await click(scene, { held: option.held, frame }, { covered: option.exact });
    await settle(scene);
  }
  await write(scene, frame, [], true);
}

/** Fields that the page has built itself, and any field when each key must be heard. */
async function fillByHand(scene: Scene, field: Field, slowly: boolean): Promise<void> {
  const { frame, held, method, value } = field;
  const text = String(value);
  await scene.call(frame, 'checkField', { field: held });
  if (method === 'combobox') {
    for (const one of Array.isArray(value) ? value : [text]) await choose(scene, field, one);
  } else if (method === 'toggle') {
    const [before] = await scene.call(frame, 'readBack', { fields: [held] });
    if (before?.state !== 'exact') await click(scene, { held, frame }, { covered: true });
  } else if (method === 'segments') {
    for (const part of await scene.call(frame, 'segments', { field: held })) {
      await replaceText(scene, field, part.held, keysFor(part.text));
    }
  } else if (slowly) await replaceText(scene, field, held, keysFor(field.endsWithEnter ? text.trimEnd() : text));
  else await replaceText(scene, field, held, text ? [{ type: 'text', text }] : []);
}

async function writeAll(
  scene: Scene,
  fields: Field[],
  { slowly = false, blur = false, submit }: Manner,
): Promise<void> {
  const isWritten = (field: Field): boolean =>
    field.method === 'text' ? !slowly && !field.suggests : /^(value|select|check)$/.test(field.method);
  let done = 0;
  try {
    for (let field = fields[0]; field; field = fields[done]) {
      const { frame } = field;
      const left = fields.slice(done);
      const end = left.findIndex((one) => one.frame.documentId !== frame.documentId || !isWritten(one));
      const run = left.slice(0, end < 0 ? undefined : end).map(({ held }) => held);
      scene.remaining = left.length > 1 ? 'some of the fields' : submit ? 'Enter' : undefined;
      if (run.length === 0) {
        await (field.suggests ? fillSuggesting(scene, field) : fillByHand(scene, field, slowly));
        done += 1;
        continue;
      }
      const { written, failure } = await scene.call(frame, 'writeFields', { fields: run, blur });
      done += written;
      if (failure) throw new Failure(failure.code, failure.message);
      if (written < run.length) await settle(scene);
    }
  } catch (error) {
    if (!(error instanceof Failure) || done === 0 || hasCode(error, 'dialog_open', 'page_changed')) throw error;
    throw new Failure(error.code, `${error.message} The first ${done} of ${fields.length} fields were filled.`);
  }
}

function byFrame(fields: Field[]): { frame: Frame; fields: Field[] }[] {
  const groups = Map.groupBy(fields, ({ frame }) => frame.documentId).values();
  return [...groups].flatMap((group) => (group[0] ? [{ frame: group[0].frame, fields: group }] : []));
}

async function readBack(scene: Scene, fields: Field[]): Promise<(Readback & { label: string })[]> {
  const groups = byFrame(fields).map(async ({ frame, fields: group }) => {
    const read =
      scene.wrapped?.read ?? (await scene.call(frame, 'readBack', { fields: group.map(({ held }) => held) }));
    return read.map((one, index) => ({ ...one, label: group[index]?.label ?? '' }));
  });
  return (await Promise.all(groups)).flat();
}

function holdings(read: (Readback & { label: string })[]): string {
  return read.map(({ label, holds }) => `${label} holds ${quoted(holds)}`).join('; ');
}

/** `isFinal`: the page has had its time to put a value back. */
async function verify(scene: Scene, fields: Field[], isFinal: boolean): Promise<void> {
  if (scene.activity.navigated || scene.seen.dialog) return;
  const read = await readBack(scene, fields);
  const refused = read.filter(({ state }) => state === 'refused');
  if (refused.length > 0) {
    // An editor may draw its text late.
    if (!isFinal) return settle(scene).then(() => verify(scene, fields, true));
    const undone = scene.remaining ? ` ${scene.remaining} was not pressed.` : '';
    throw new Failure(
      'not_accepted',
      `The page did not keep what was entered: ${holdings(refused)}.${undone} Check its format or length, or type slowly.`,
    );
  }
  for (const { label, holds } of read.filter(({ state }) => state === 'unshown')) {
    scene.notes.push(`The option was clicked, but ${label} still shows ${quoted(holds)}. It may not have been chosen.`);
  }
  const reformatted = read.filter(({ state }) => state === 'reformatted');
  if (reformatted.length > 0) scene.notes.push(`The page has reformatted what was entered: ${holdings(reformatted)}.`);
}

/** One trip for all that the top frame holds, and one more for each of the others. */
async function planAll(scene: Scene, entries: FieldEntry[]): Promise<{ fields: Field[]; facts?: ActionFacts[] }> {
  const { job, turn } = scene;
  const top = await pageOf(job);
  const { fields: atTop, facts } = await scene.enter(top, () =>
    scene.call(top, 'planFields', { turn, entries, skipMissing: true }),
  );
  const fields: Field[] = [];
  for (const [index, entry] of entries.entries()) {
    const planIn = async (frame: Frame): Promise<{ found?: PlannedField | null }> => ({
      found: (await scene.call(frame, 'planFields', { turn, entries: [entry], skipMissing: false })).fields[0],
    });
    const { found, frame } = atTop[index]
      ? { found: atTop[index], frame: top }
      : await scene.enterAt(entry.target, planIn);
    if (found) fields.push({ ...found, frame, value: entry.value });
  }
  return { fields, facts };
}

async function factsOf(scene: Scene, fields: Field[], pressesEnter: boolean): Promise<ActionFacts[]> {
  const facts = byFrame(fields).map(async ({ frame, fields: group }) => {
    await scene.clear(frame, []);
    const enter = pressesEnter ? ENTER : undefined;
    return scene.call(frame, 'fieldFacts', { fields: group.map(({ held }) => held), enter });
  });
  return (await Promise.all(facts)).flat();
}

/** Sets fields and reads them back. Everything is cleared before the first is touched, so one approval covers the call. */
export async function fill(scene: Scene, entries: FieldEntry[], manner: Manner): Promise<void> {
  if (manner.slowly && entries.some(({ value }) => String(value).length > MAX_SLOW_CHARACTERS)) {
    throw new Failure(
      'too_large',
      `At most ${MAX_SLOW_CHARACTERS} characters can be typed slowly. Leave out "slowly".`,
    );
  }
  const { fields, facts: planned } = await planAll(scene, entries);
  const [first] = fields;
  if (!first) return;
  const submit = !manner.blur && (manner.submit || first.endsWithEnter);
  const pressesEnter = submit || (manner.slowly === true && /[\r\n]/.test(String(first.value)));
  const facts = (!pressesEnter && planned) || (await factsOf(scene, fields, pressesEnter));
  await scene.clear(first.frame, facts, first.held);
  scene.land(facts);
  await writeAll(scene, fields, { ...manner, submit });
  scene.remaining = submit ? 'Enter' : undefined;
  // Enter follows at once, as a person's would.
  if (!pressesEnter)
    await settle(
      scene,
      fields.map(({ held }) => held),
    );
  // A typed newline may have sent the text, which empties the field.
  if (submit || !pressesEnter) await verify(scene, fields, !submit);
  scene.remaining = undefined;
  if (submit) await press(scene, { focused: true, frame: first.frame }, ENTER);
  else scene.isSettled = !pressesEnter;
}
