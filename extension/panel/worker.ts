import { useEffect, useState } from 'react';
import { toastError } from '../../renderer/ui/index.ts';
import { outputOf } from '../../shared/console/bridge.ts';
import type { OperationInput, OperationOutput } from '../../shared/operation.ts';
import { PANEL_STATE_KEY, type panelOperations, type PanelState } from '../../shared/protocol/panel.ts';

type Operations = typeof panelOperations;

/** Asks the service worker. Rejects with a `Failure`. */
export async function ask<Name extends keyof Operations>(
  name: Name,
  input: OperationInput<Operations[Name]>,
): Promise<OperationOutput<Operations[Name]>> {
  return outputOf(await chrome.runtime.sendMessage({ name, input })) as OperationOutput<Operations[Name]>;
}

/** For a button whose result shows up by itself. A failure becomes a toast. */
export function tell<Name extends keyof Operations>(name: Name, input: OperationInput<Operations[Name]>): void {
  ask(name, input).catch(toastError);
}

export function usePanelState(): PanelState | undefined {
  const [state, setState] = useState<PanelState>();
  useEffect(() => {
    const read = (): void =>
      void chrome.storage.session
        .get<Record<string, PanelState>>(PANEL_STATE_KEY)
        .then((stored) => setState(stored[PANEL_STATE_KEY]));
    const onChanged = (changes: object): void => {
      if (PANEL_STATE_KEY in changes) read();
    };
    chrome.storage.session.onChanged.addListener(onChanged);
    read();
    return () => chrome.storage.session.onChanged.removeListener(onChanged);
  }, []);
  return state;
}
