import { callFor, runningCalls } from './calls.ts';
import { notify } from './notifications.ts';
import { elicit } from './questions.ts';
import { fieldsOf, override, wordsOf, type Fields } from './values.ts';

const numberIn = (value: unknown): number | undefined => (Number.isFinite(value) ? (value as number) : undefined);

function onProgress(info: unknown): void {
  const { operationId, progressToken, progress, total, percentage, status, stage } = fieldsOf(info);
  const call = callFor(operationId ?? progressToken);
  if (!call) return;
  const message =
    wordsOf(
      [stage, status]
        .filter(Boolean)
        .map((each) => wordsOf(each))
        .join(': '),
      200,
    ) || undefined;
  const [done, percent] = [numberIn(progress), numberIn(percentage)];
  if (done !== undefined) call.report({ progress: done, total: numberIn(total), message });
  else if (percent !== undefined) call.report({ progress: percent, total: 100, message });
  else call.report({ progress: call.reports + 1, message });
}

/** An elicitation names no call, so it goes to the latest one that is not waiting for an answer already. */
function onElicitation(request: unknown): Promise<Fields> {
  const running = runningCalls().filter(({ tool }) => tool.about.protocol === 'ABP');
  return elicit(running.findLast(({ questions }) => questions.length === 0) ?? running.at(-1), fieldsOf(request));
}

/** Installs every spelling of ABP's callbacks, and returns the function that takes them out again. */
export function installCallbacks(abp: Fields, onChange: () => void): () => void {
  let installed = true;
  const whileInstalled =
    (handler: (given: unknown) => unknown) =>
    (given: unknown): unknown =>
      installed ? handler(given) : undefined;
  const notification = whileInstalled((given) => {
    const { event, method, data, params } = fieldsOf(given);
    const name = wordsOf(event ?? method, 100);
    if (name === 'notifications/progress') return onProgress(data ?? params);
    if (name.endsWith('capabilities/list_changed')) onChange();
    notify(name, data ?? params);
  });
  const handlers = {
    onNotification: notification,
    onProgress: whileInstalled(onProgress),
    onElicitation,
    onCapabilitiesChanged: (data: unknown) => notification({ event: 'capabilities/list_changed', data }),
  };
  const globals = {
    __abp_notification: notification,
    __abp_progress: handlers.onProgress,
    __abp_elicitation: onElicitation,
    __abp_capabilities_changed: handlers.onCapabilitiesChanged,
    __abp_notify: notification,
    __abpOnNotification: notification,
    __abpOnProgress: handlers.onProgress,
    __abpOnElicitation: onElicitation,
  };
  const undo: unknown[] = Object.entries(globals).map(([name, handler]) => override(window, name, handler));
  const uninstall = (): void => {
    installed = false;
    for (const step of undo) if (typeof step === 'function') Promise.try(step as () => void).catch(() => undefined);
  };
  try {
    for (const [name, handler] of Object.entries(handlers)) {
      const subscribe = abp[name];
      undo.push(typeof subscribe === 'function' ? subscribe.call(abp, handler) : override(abp, name, handler));
    }
  } catch (error) {
    uninstall();
    throw error;
  }
  return uninstall;
}
