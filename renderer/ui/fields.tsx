import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import * as Aria from 'react-aria-components';

export interface Labelled {
  label: string;
  /** The label is for screen readers only, because something nearby already says it. */
  hideLabel?: boolean;
}

export function FieldLabel({ label, hideLabel }: Labelled): ReactNode {
  const element = <Aria.Label>{label}</Aria.Label>;
  return hideLabel ? <Aria.VisuallyHidden>{element}</Aria.VisuallyHidden> : element;
}

interface TextFieldProps extends Labelled, Omit<Aria.TextFieldProps, 'children' | 'className'> {
  placeholder?: string;
  hint?: string;
  error?: string;
  /** Makes it a text area of this height. */
  rows?: number;
  /** For the first field of a dialog. */
  takesFocus?: boolean;
}

export function TextField(props: TextFieldProps): ReactNode {
  const { label, hideLabel, placeholder, hint, error, rows, takesFocus, ...rest } = props;
  const field = { ...rest, autoFocus: takesFocus, isInvalid: error !== undefined };
  const Control = rows ? Aria.TextArea : Aria.Input;
  return (
    <Aria.TextField {...field} className="field grow" validationBehavior="aria">
      <FieldLabel label={label} hideLabel={hideLabel} />
      <Control className="input" placeholder={placeholder} rows={rows} />
      {hint && (
        <Aria.Text slot="description" className="hint">
          {hint}
        </Aria.Text>
      )}
      <Aria.FieldError className="field-error">{error}</Aria.FieldError>
    </Aria.TextField>
  );
}

interface SearchFieldProps extends Omit<Aria.SearchFieldProps, 'children' | 'className'> {
  label: string;
}

export function SearchField({ label, ...props }: SearchFieldProps): ReactNode {
  return (
    <Aria.SearchField maxLength={500} {...props} aria-label={label} className="search">
      <Search />
      <Aria.Input className="input" placeholder={label} />
    </Aria.SearchField>
  );
}

interface NumberFieldProps extends Omit<Aria.NumberFieldProps, 'children' | 'className' | 'onChange'> {
  label: string;
  unit: string;
  /** Called on Enter or on leaving the field, and never with an empty value. */
  onChange: (value: number) => void;
}

export function NumberField({ label, unit, onChange, ...props }: NumberFieldProps): ReactNode {
  return (
    <Aria.NumberField
      step={1}
      isWheelDisabled
      {...props}
      aria-label={`${label}, in ${unit}`}
      className="number inline"
      onChange={(value) => !Number.isNaN(value) && onChange(value)}
    >
      <Aria.Input className="input" />
      <span className="muted">{unit}</span>
    </Aria.NumberField>
  );
}

export function Form({ onSubmit, children }: { onSubmit: () => void; children: ReactNode }): ReactNode {
  return (
    <Aria.Form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </Aria.Form>
  );
}
