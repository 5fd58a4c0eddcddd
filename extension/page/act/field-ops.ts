import type { ActionFacts } from '../../../shared/consent/facts.ts';
import { Failure, toFailureData } from '../../../shared/failure.ts';
import type { ActOps, FieldEntry, Held, Keystroke, PlannedField, Readback } from '../../../shared/page/act.ts';
import { refIn, type PageHandlers } from '../../../shared/page/core.ts';
import { folded } from '../../../shared/page/wording.ts';
import { inOnePass } from '../core/pass.ts';
import { describe } from '../core/refs.ts';
import { resolveTarget } from '../core/targets.ts';
import { editableKind, isChecked, isToggle, signatureOf } from './controls.ts';
import { changeFacts, keyFacts, toggleFacts, typeFacts } from './facts.ts';
import { checkState, checkValue, fieldAt, heldText, readBack, textOf, writeField, type Field } from './fields.ts';
import { moveFocus } from './focus.ts';
import { isSearchField, type Planned } from './form-facts.ts';
import { heldElement, hold } from './held.ts';
import { findOption, optionFor } from './options.ts';
import { pollProbe } from './probe.ts';
import { segmentTexts } from './segments.ts';
import { sentinel } from './sentinel.ts';
import { asAgent, beginTurn, letTasksRun } from './turn.ts';

type FieldOps = Pick<
  ActOps,
  'planFields' | 'fieldFacts' | 'writeFields' | 'checkField' | 'readBack' | 'segments' | 'findOption'
>;

interface Plan extends Field {
  signature: string;
  /** The value as the facts gave it. */
  decided: string;
  suggests: boolean;
}

const plans = new WeakMap<Element, Plan>();

function planOf(held: Held): Plan {
  const planned = plans.get(heldElement(held));
  if (!planned) throw new Failure('page_changed', 'The page changed during the action. Take a snapshot.');
  return planned;
}

function isChoice({ method }: Field): boolean {
  return /^(select|check|toggle|combobox)$/.test(method);
}

/** The words that a person would see in the field, where the agent may have given an option's value. */
function plannedText(field: Field): string {
  const { element, values } = field;
  if (isToggle(element)) return textOf(field) === 'true' ? 'checked' : '';
  if (!(element instanceof HTMLSelectElement)) return textOf(field);
  return values.map((value) => optionFor(element, value)?.label ?? value).join(', ');
}

function factsOfField(field: Plan, planned: Planned): ActionFacts[] {
  const { element, method } = field;
  const text = planned.get(element) ?? '';
  if (isToggle(element))
    return isChecked(element) === (text !== '') ? [] : [toggleFacts(element, text !== '', planned)];
  if (field.suggests) return [typeFacts(element, text), changeFacts(element, text, planned)];
  return [isChoice(field) || method === 'value' ? changeFacts(element, text, planned) : typeFacts(element, text)];
}

/** An option that was not there when the facts were taken must be the one that they named. */
function refuseIfChanged(field: Plan): void {
  const { element } = field;
  const swapped = folded(plannedText(field)) !== folded(field.decided);
  if (!swapped && (!isChoice(field) || signatureOf(element) === field.signature)) return;
  throw new Failure('interrupted', `${describe(element)} changed before its turn. Take a snapshot, and set it again.`);
}

function plan({ target, value, picks = false }: FieldEntry): PlannedField {
  const field = fieldAt(resolveTarget(target), value);
  const { element, method } = field;
  checkValue(field);
  // A search box's suggestion would start the search.
  const suggests = picks && value !== '' && method === 'text' && element.role === 'combobox' && !isSearchField(element);
  plans.set(element, {
    ...field,
    before: heldText(element),
    signature: signatureOf(element),
    decided: plannedText(field),
    suggests,
  });
  const endsWithEnter = editableKind(element) === 'line' && /[\r\n]$/.test(String(value));
  return { held: hold(element), label: describe(element), method, endsWithEnter, suggests };
}

function planIfHere(entry: FieldEntry): PlannedField | null {
  try {
    return refIn(entry.target)?.frame ? null : plan(entry);
  } catch (error) {
    if (error instanceof Failure && error.code === 'target_not_found') return null;
    throw error;
  }
}

function factsOfAll(all: Plan[], enter: Keystroke | undefined): ActionFacts[] {
  // A choice may reveal, enable or fill the fields after it, so those are checked when their turn comes.
  const firstChoice = all.findIndex(isChoice);
  for (const field of firstChoice < 0 ? all : all.slice(0, firstChoice + 1)) checkState(field);
  const planned = new Map(all.map(({ element, decided }) => [element, decided]));
  const last = all.at(-1);
  return [
    ...all.flatMap((field) => factsOfField(field, planned)),
    ...(enter && last ? keyFacts(last.element, enter, planned) : []),
  ];
}

export function readFields(fields: Held[]): Readback[] {
  return fields.map((held) => readBack(planOf(held)));
}

export const fieldOps: PageHandlers<FieldOps> = {
  planFields({ turn, entries, skipMissing }) {
    const planned = inOnePass(() => {
      const fields = entries.map(skipMissing ? planIfHere : plan);
      if (!skipMissing || !fields.every((field) => field !== null)) return { fields };
      return {
        fields,
        facts: factsOfAll(
          fields.map(({ held }) => planOf(held)),
          undefined,
        ),
      };
    });
    const first = planned.fields.find((field) => field !== null);
    const element = first ? heldElement(first.held) : undefined;
    element?.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    beginTurn(turn, element);
    return planned;
  },

  fieldFacts: ({ fields, enter }) => inOnePass(() => factsOfAll(fields.map(planOf), enter)),

  async writeFields({ fields, blur }) {
    let written = 0;
    try {
      for (const field of fields.map(planOf)) {
        checkState(field);
        refuseIfChanged(field);
        asAgent(() => writeField(field));
        sentinel().edited.delete(field.element);
        written += 1;
        // Frameworks render in a microtask or a task, and the next field may depend on it.
        await letTasksRun(isChoice(field) ? undefined : 0);
        if (isChoice(field) && written < fields.length && pollProbe(false).pending > 0) return { written };
      }
      if (blur) asAgent(() => moveFocus(undefined));
      return { written };
    } catch (error) {
      return { written, failure: toFailureData(error) };
    }
  },

  checkField: ({ field }) => checkState(planOf(field)),

  async readBack({ fields }) {
    await letTasksRun(1);
    return readFields(fields);
  },

  segments({ field }) {
    const planned = planOf(field);
    return segmentTexts(planned.element, textOf(planned)).map(([segment, text]) => ({ held: hold(segment), text }));
  },

  findOption({ field, value }) {
    const planned = planOf(field);
    const list = findOption(planned.element, value);
    // Once its option is clicked, a text field is read back as the list that it is.
    if (list.option) planned.method = 'combobox';
    return list;
  },
};
