import type { ActionFacts } from './facts.ts';

// A page chooses its roles, so only these reach a sentence of ours.
const NOUNS = new Map([
  ['button', 'a button'],
  ['link', 'a link'],
  ['checkbox', 'a checkbox'],
  ['radio', 'an option'],
  ['option', 'an option'],
  ['switch', 'a switch'],
  ['slider', 'a slider'],
  ['tab', 'a tab'],
  ['menuitem', 'a menu item'],
  ['combobox', 'a list'],
  ['listbox', 'a list'],
  ['textbox', 'a text field'],
  ['searchbox', 'a search field'],
]);

/** The action in our own words, with nothing from the page and nothing that was typed. */
export function describeAction({ gesture, key = '', control, form }: ActionFacts): string {
  const noun = NOUNS.get(control.role) ?? 'an element';
  switch (gesture) {
    case 'click':
      return control.submits ? `Click ${noun} that submits a form` : `Click ${noun}`;
    case 'submit':
      return form ? 'Press Enter in a form' : 'Press Enter in a text field';
    case 'key':
      return `Press ${/^(?:\w+\+\w|[A-Z]\w)[\w+]*$/.test(key) ? key : 'a key'} on ${noun}`;
    case 'type':
      return `Type into ${noun}`;
    case 'change':
      return `Change ${noun}`;
    case 'drop':
      return `Drop something on ${noun}`;
    case 'dialog':
      return "Accept the page's dialog";
    case 'close':
      return 'Close the tab';
  }
}
