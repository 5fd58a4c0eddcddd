import { Check, ChevronDown, Minus } from 'lucide-react';
import type { ReactNode } from 'react';
import * as Aria from 'react-aria-components';
import { FieldLabel, type Labelled } from './fields.tsx';

export interface Option<Value extends string> {
  value: Value;
  label: string;
}

interface ChoiceProps<Value extends string> extends Labelled {
  options: readonly Option<Value>[];
  value: Value;
  onChange: (value: Value) => void;
  isDisabled?: boolean;
}

export function Select<Value extends string>(props: ChoiceProps<Value>): ReactNode {
  const { label, hideLabel, options, onChange, ...state } = props;
  return (
    <Aria.Select {...state} className="field select" onChange={(key) => onChange(key as Value)}>
      <FieldLabel label={label} hideLabel={hideLabel} />
      <Aria.Button className="button">
        <Aria.SelectValue className="truncate">{({ selectedText }) => selectedText}</Aria.SelectValue>
        <ChevronDown className="muted" />
      </Aria.Button>
      <Aria.Popover className="popover" offset={4}>
        <Aria.ListBox>
          {options.map((option) => (
            <Aria.ListBoxItem key={option.value} id={option.value} textValue={option.label} className="option">
              <span className="truncate">{option.label}</span>
              {option.value === state.value && <Check />}
            </Aria.ListBoxItem>
          ))}
        </Aria.ListBox>
      </Aria.Popover>
    </Aria.Select>
  );
}

/** A few options, all in view. */
export function Segmented<Value extends string>(props: Omit<ChoiceProps<Value>, 'hideLabel'>): ReactNode {
  const { label, options, onChange, ...state } = props;
  return (
    <Aria.RadioGroup
      {...state}
      aria-label={label}
      orientation="horizontal"
      className="segmented"
      onChange={(value) => onChange(value as Value)}
    >
      {options.map((option) => (
        <Aria.RadioField key={option.value} value={option.value}>
          <Aria.RadioButton className="segment">{option.label}</Aria.RadioButton>
        </Aria.RadioField>
      ))}
    </Aria.RadioGroup>
  );
}

interface ToggleProps extends Labelled {
  isSelected: boolean;
  onChange: (isSelected: boolean) => void;
  isDisabled?: boolean;
}

export function Switch({ label, hideLabel, ...state }: ToggleProps): ReactNode {
  return (
    <Aria.SwitchField {...state} aria-label={hideLabel ? label : undefined}>
      <Aria.SwitchButton className="toggle">
        <span className="track" />
        {!hideLabel && label}
      </Aria.SwitchButton>
    </Aria.SwitchField>
  );
}

export function Checkbox({ label, hideLabel, ...state }: ToggleProps & { isIndeterminate?: boolean }): ReactNode {
  return (
    <Aria.CheckboxField {...state} aria-label={hideLabel ? label : undefined}>
      <Aria.CheckboxButton className="toggle">
        <span className="box">{state.isIndeterminate ? <Minus /> : <Check />}</span>
        {!hideLabel && label}
      </Aria.CheckboxButton>
    </Aria.CheckboxField>
  );
}
