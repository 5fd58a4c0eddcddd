import type { HubStatus } from './views.ts';

export type Mood = 'idle' | 'working' | 'waiting' | 'stopped';

/** The hub's state in one word and one line, for the tray and the console. */
export function moodOf({ stopped, approvals, running, devices }: HubStatus): { mood: Mood; text: string } {
  if (stopped) return { mood: 'stopped', text: 'Agents stopped' };
  if (approvals > 0) return { mood: 'waiting', text: `${approvals} waiting for you` };
  if (running > 0) return { mood: 'working', text: 'Agents at work' };
  if (devices.paired === 0) return { mood: 'idle', text: 'No browser paired' };
  return {
    mood: 'idle',
    text: `${devices.live} of ${devices.paired} ${devices.paired === 1 ? 'browser' : 'browsers'} live`,
  };
}
