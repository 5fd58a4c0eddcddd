import { z } from 'zod';
import { counts, reviewAction } from '../library/review.ts';
import { defineCommand } from './define.ts';
import { cursor, device, once, url } from './parameters.ts';
import { nothing, plainText } from './results.ts';

const MAX_ENTRIES = 20_000;

/** Listed with their shape, but checked one by one on the device, which drops a malformed entry and keeps the rest. */
function entries(shape: z.ZodRawShape): z.ZodArray<z.ZodUnknown> {
  const { $schema: _, ...listed } = z.toJSONSchema(z.object(shape), { io: 'input' });
  return z.array(z.unknown().meta(listed)).max(MAX_ENTRIES);
}

const text = z.string();
const proposal = {
  folders: entries({ path: z.array(text), tabs: z.array(z.object({ url: text })), note: text.optional() }),
  questions: entries({ url: text, question: text }).optional(),
  removals: entries({ url: text, reason: text }).optional(),
};
const onDevice = { runs: 'device', touches: 'device', capability: 'bookmarks' } as const;
const internal = { ...onDevice, group: 'internal', effect: 'write', returns: 'status' } as const;

export const libraryCommands = {
  library_state: defineCommand({
    ...onDevice,
    description:
      "Open tabs and bookmark folders, redacted, for sorting. Scope library adds the bookmarks and needs the person's consent.",
    input: z.strictObject({ device, scope: z.enum(['unsorted', 'tabs', 'library']).default('tabs'), cursor }),
    output: z.strictObject({ text, isFirst: z.boolean(), cursor: text.optional() }),
    group: 'library',
    effect: 'read',
    returns: 'page',
    // A cursor only continues what was agreed to.
    gate: (input) =>
      input.scope === 'library' && input.cursor === undefined
        ? { category: 'library', reason: 'The agent would see the titles and redacted addresses of your filed pages.' }
        : undefined,
    say: ({ scope }) => (scope === 'library' ? 'Read your tab library' : 'Read open tabs and library folders'),
  }),
  library_propose: defineCommand({
    ...onDevice,
    description:
      'Propose bookmark folders for URLs exactly as library_state gave them. Returns a ticket: the person reviews and applies.',
    input: z.strictObject({ device, ...once, ...proposal }),
    output: plainText,
    group: 'library',
    runs: 'hub',
    effect: 'write',
    returns: 'status',
    say: () => 'Propose how to file your tabs',
  }),
  library_offer: defineCommand({
    ...internal,
    description: "Maps an agent's proposal back and opens it for review.",
    input: z.strictObject({ device, id: text, ...proposal }),
    output: z.strictObject({ dropped: z.number() }),
    say: () => 'Show a proposal for review',
  }),
  library_review: defineCommand({
    ...internal,
    description: "The person's answer to a proposal, from the console.",
    input: z.strictObject({ device, action: reviewAction }),
    output: z.strictObject({ counts: counts.optional() }),
    say: ({ action }) => `Library proposal: ${action.kind}`,
  }),
  library_open: defineCommand({
    ...internal,
    description: "Opens one of the console's search results for the person.",
    input: z.strictObject({ device, url }),
    output: nothing,
    capability: 'tabs',
    say: () => 'Open a page from the library',
  }),
};
