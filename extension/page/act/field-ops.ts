import type { ActionFacts } from '../../../shared/consent/facts.ts';
import { Failure, toFailureData } from '../../../shared/failure.ts';
import type { ActOps, Held } from '../../../shared/page/act.ts';
import type { PageHandlers } from '../../../shared/page/core.ts';
import { describe } from '../core/refs.ts';
import { resolveTarget } from '../core/targets.ts';
import { editableKind, isChecked, isToggle, signatureOf } from './controls.ts';
import { changeFacts, keyFacts, toggleFacts, typeFacts } from './facts.ts';
import { checkState, checkValue, fieldAt, readBack, textOf, writeField, type Field } from './fields.ts';
import { moveFocus } from './focus.ts';
import type { Planned } from './form-facts.ts';
import { heldElement, hold } from './held.ts';
import { findOption, nativeOptions } from './options.ts';
import { pollProbe } from './probe.ts';
import { segmentTexts } from './segments.ts';
import { sentinel } from './sentinel.ts';
import { asAgent, beginTurn, letTasksRun } from './turn.ts';

type FieldOps = Pick<
  ActOps,
  'planField' | 'fieldFacts' | 'writeFields' | 'checkField' | 'readBack' | 'segments' | 'findOption'
>;

const plans = new WeakMap<Element, Field & { signature: string }>();

function planOf(held: Held): Field & { signature: string } {
  const plan = plans.get(heldElement(held));
  if (!plan) throw new Failure('page_changed', 'The page changed during the action. Take a snapshot.');
  return plan;
}

function isChoice({ method }: Field): boolean {
  return /^(select|check|toggle|combobox)$/.test(method);
}

/** The words that a person would see in the field, where the agent may have given an option's value. */
function plannedText(field: Field): string {
  const { element, values } = field;
  if (isToggle(element)) return textOf(field) === 'true' ? 'checked' : '';
  if (!(element instanceof HTMLSelectElement)) return textOf(field);
  return values.map((value) => [...element.options].find((one) => one.value === value)?.label ?? value).join(', ');
}

function factsOfField(field: Field, planned: Planned): ActionFacts[] {
  const { element, method } = field;
  const text = planned.get(element) ?? '';
  if (isToggle(element))
    return isChecked(element) === (text !== '') ? [] : [toggleFacts(element, text !== '', planned)];
  return [isChoice(field) || method === 'value' ? changeFacts(element, text, planned) : typeFacts(element, text)];
}

/** An option that was not there when the facts were taken must be the one that they named. */
function refuseIfChanged(field: Field & { signature: string }, decided: string | undefined): void {
  const { element, values } = field;
  const swapped =
    element instanceof HTMLSelectElement && nativeOptions(element, values) && plannedText(field) !== decided;
  if (!swapped && (!isChoice(field) || signatureOf(element) === field.signature)) return;
  throw new Failure('interrupted', `${describe(element)} changed before its turn. Take a snapshot, and set it again.`);
}

const decidedTexts = new WeakMap<Element, string>();

export const fieldOps: PageHandlers<FieldOps> = {
  planField({ turn, target, value }) {
    const field = fieldAt(resolveTarget(target), value);
    const { element, method } = field;
    checkValue(field);
    plans.set(element, { ...field, signature: signatureOf(element) });
    beginTurn(turn, element);
    const endsWithEnter = editableKind(element) === 'line' && /[\r\n]$/.test(String(value));
    return { held: hold(element), label: describe(element), method, endsWithEnter };
  },

  fieldFacts({ fields, enter }) {
    const all = fields.map(planOf);
    // A choice may reveal, enable or fill the fields after it, so those are checked when their turn comes.
    const firstChoice = all.findIndex(isChoice);
    for (const field of firstChoice < 0 ? all : all.slice(0, firstChoice + 1)) checkState(field);
    const planned = new Map(all.map((field) => [field.element, plannedText(field)]));
    for (const [element, text] of planned) decidedTexts.set(element, text);
    const last = all.at(-1);
    return [
      ...all.flatMap((field) => factsOfField(field, planned)),
      ...(enter && last ? keyFacts(last.element, enter, planned) : []),
    ];
  },

  async writeFields({ fields, blur }) {
    let written = 0;
    try {
      for (const field of fields.map(planOf)) {
        checkState(field);
        refuseIfChanged(field, decidedTexts.get(field.element));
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
    return fields.map((held) => readBack(planOf(held)));
  },

  segments({ field }) {
    const plan = planOf(field);
    return segmentTexts(plan.element, textOf(plan)).map(([segment, text]) => ({ held: hold(segment), text }));
  },

  findOption: ({ field, value }) => findOption(heldElement(field), value),
};
