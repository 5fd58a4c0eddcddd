import type { Check } from '../../../shared/console/tailnet.ts';

export type Finding = Omit<Check, 'name'>;

export const ok = (finding: string): Finding => ({ verdict: 'ok', finding });
export const note = (finding: string, remedy?: string): Finding => ({ verdict: 'note', finding, remedy });
export const broken = (finding: string, remedy?: string): Finding => ({ verdict: 'broken', finding, remedy });
