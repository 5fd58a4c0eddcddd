import { z } from 'zod';
import { toolGroup } from '../commands/session.ts';
import { parseSiteList } from './sites.ts';

const list = z.array(z.string().min(1).max(300)).max(2000);

/** What one agent may reach. An absent list means all; an empty one means none. */
export const scope = z.strictObject({
  /** Device ids, so that a rename changes nothing. */
  devices: list.optional(),
  readSites: list.optional(),
  changeSites: list.optional(),
  readOnly: z.boolean().default(false),
  /** Groups that are off, so that a group added in a later release starts on. */
  groupsOff: z.array(toolGroup).default([]),
  /** Whether it may call over the tailnet. */
  remote: z.boolean().default(false),
  /** What a gated action does when nobody could answer. */
  unattended: z.enum(['wait', 'refuse']).default('wait'),
});
export type Scope = z.output<typeof scope>;

/** Each entry of a site list may be pasted text that holds several sites. */
export function withSitesRead(typed: Scope): Scope {
  const read = (sites?: string[]): string[] | undefined => sites && parseSiteList(sites.join('\n'));
  return { ...typed, readSites: read(typed.readSites), changeSites: read(typed.changeSites) };
}
