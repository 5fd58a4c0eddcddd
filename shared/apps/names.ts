/** A tool's name appears in sentences of ours, so it can hold no words of its own. */
export const TOOL_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.:/-]{0,127}$/u;

/** Stands in place of a tab's handle, as `hosted:NAME`. By itself it means all hosted apps. */
export const HOSTED = 'hosted';

export function isHostedHandle(tab: string): boolean {
  return new RegExp(`^${HOSTED}(?::[^/]*)?$`).test(tab.trim());
}
