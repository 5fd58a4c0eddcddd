import { useEffect, useRef } from 'react';

const REMEMBERED = 50;

/** When `view` changes and takes the focused control with it, the focus goes back to the last one that is on show. */
export function useFocusReturn(view: unknown): void {
  const visited = useRef<HTMLElement[]>([]);
  useEffect(() => {
    const remember = ({ target }: FocusEvent): void => {
      const others = visited.current.filter((element) => element !== target && element.isConnected);
      visited.current = [...others, target as HTMLElement].slice(-REMEMBERED);
    };
    document.addEventListener('focusin', remember);
    return () => document.removeEventListener('focusin', remember);
  }, []);
  useEffect(() => {
    if (document.activeElement === document.body)
      visited.current.findLast((element) => element.checkVisibility())?.focus();
  }, [view]);
}
