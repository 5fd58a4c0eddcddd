import { useEffect, useState } from 'react';
import { toggled } from '../../../renderer/ui/index.ts';
import { holdStill } from './store.ts';

const SECOND_TAP_MS = 3000;

export function useHoldStill(isHeld: boolean): void {
  useEffect(() => (isHeld ? holdStill() : undefined), [isHeld]);
}

export interface SecondTap {
  /** What waits for its second tap. */
  armed: string | undefined;
  tap(this: void, key: string, action: () => void): void;
}

/** For an action that must be asked for twice within three seconds. */
export function useSecondTap(): SecondTap {
  const [armed, setArmed] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setArmed(undefined), SECOND_TAP_MS);
    return () => clearTimeout(timer);
  }, [armed]);
  return {
    armed,
    tap(key, action) {
      setArmed(armed === key ? undefined : key);
      if (armed === key) action();
    },
  };
}

export interface Switches {
  on: ReadonlySet<string>;
  set(this: void, key: string, isOn: boolean): void;
}

/** A set of keys. With a name, it is remembered from one opening of the panel to the next. */
export function useSwitches(name?: string): Switches {
  const [on, setOn] = useState(
    () => new Set<string>(JSON.parse((name && localStorage.getItem(name)) ?? '[]') as string[]),
  );
  return {
    on,
    set(key, isOn) {
      const next = toggled(on, [key], isOn);
      if (name) localStorage.setItem(name, JSON.stringify([...next]));
      setOn(next);
    },
  };
}
