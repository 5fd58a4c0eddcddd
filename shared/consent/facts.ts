import { z } from 'zod';

const text = (max: number): z.ZodString => z.string().max(max);

export const formValue = z.strictObject({ label: text(200), value: text(2000) });

export const fieldKind = z.enum(['password', 'new-password', 'payment', 'code', 'email', 'search', 'message', 'file']);

/** What the browser reports about one action, just before it happens. Secrets in it are already masked. */
export const actionFacts = z.strictObject({
  /**
   * `click` is anything that activates `control`, Enter and Space on a button included. `submit` is Enter (or a typed
   * newline) in a form's field, `key` any other key press, `change` a select, checkbox, radio or slider, and `drop`
   * has the drop zone as its `control`. `dialog` accepts a native dialog, and `close` closes the tab.
   */
  gesture: z.enum(['click', 'submit', 'key', 'type', 'change', 'drop', 'dialog', 'close']),
  /** With modifiers, as in `Control+Enter`. */
  key: text(60).optional(),
  /** What is typed, chosen or dragged. */
  value: text(2000).optional(),
  /** Of the frame that holds the control. */
  url: text(4000),
  /** The control that takes the event: for a click on a button's child, the button. */
  control: z.strictObject({
    role: text(40),
    name: text(300),
    /** Words from the id, classes, title, test id and icon, which give away icon-only buttons. */
    hints: text(400).optional(),
    href: text(4000).optional(),
    /** A link that asks its framework for another method, as with `data-method="delete"`. */
    method: text(20).optional(),
    submits: z.boolean().optional(),
    editable: z.enum(['line', 'multiline']).optional(),
    /** It declares a popup or a region that it expands. */
    opens: z.boolean().optional(),
    checked: z.boolean().optional(),
  }),
  /** The control's form, or the group of fields that stands in for one. */
  form: z
    .strictObject({
      /** Lower case; absent when there is no `<form>` element. */
      method: text(20).optional(),
      action: text(4000).optional(),
      /** The name of the button that Enter would press. */
      submitName: text(300).optional(),
      kinds: z.array(fieldKind).max(8),
      /** Filled fields only, shortened for the card. */
      values: z.array(formValue).max(100),
      /** Covers every value in full, hidden and secret ones too, without revealing any. */
      seal: text(100).optional(),
    })
    .optional(),
  dialog: z.strictObject({ title: text(300), text: text(2000) }).optional(),
  heading: text(300).optional(),
  /** Visible text near the control, such as a price or a recipient. */
  around: text(2000).optional(),
  /** For `close`: the person has typed something there that was not submitted. */
  unsaved: z.boolean().optional(),
});
export type ActionFacts = z.infer<typeof actionFacts>;
