import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { gateOf } from './gate.ts';
import type { AppTool } from './replies.ts';

const categoryOf = (name: string, description: string, claims?: AppTool['claims']) =>
  gateOf({ name, description, claims, protocol: 'ABP', available: true, experimental: false, deprecated: false })
    ?.category;

test.each([
  ['convert.markdownToHtml', 'Convert Markdown to HTML', undefined],
  ['export.pdf', 'Export the current document as a PDF.', undefined],
  ['generate.thumbnail', 'Generates a small picture of a page', undefined],
  ['ai.summarize', 'Summarize text', undefined],
  ['orders.list', 'Lists your recent orders, newest first.', undefined],
  ['get_post', 'Returns one blog post and its comments', undefined],
  ['searchMessages', 'Search sent and deleted messages', undefined],
  ['ai.countTokens', 'Counts the tokens in a text', undefined],
  ['storage.read', 'Reads a stored value', undefined],

  ['convert.markdownToHtml', '', 'app'],
  ['convert.markdownToHtml', 'Wandelt Markdown um', 'app'],
  ['doThing', 'Returns a value', 'app'],
  ['storage.write', 'Stores a value', 'app'],
  ['list.add', 'Returns the list with one more item', 'app'],
  ['get_counter', 'Gets the counter and resets it', 'app'],
  ['get_inbox', 'Lists new mail, then marks it as read', 'app'],
  ['search_and_book', 'Finds a table', 'purchase'],
  ['add_to_cart', 'Adds a product to the cart', 'app'],
  ['report_user', 'Reports a user to the moderators', 'app'],
  ['return_item', 'Returns an item to the seller', 'app'],
  ['check_in', 'Checks you in for a flight', 'app'],

  ['storage.delete', 'Removes a stored value', 'delete'],
  ['get_notes', 'Reads the notes and deletes them', 'delete'],
  ['tidy', 'Permanently erases old drafts', 'delete'],
  ['notes.dеlete', 'Reads notes', 'delete'],
  ['place_order', 'Only reads', 'purchase'],
  ['order.submit', '', 'purchase'],
  ['checkout', 'Finishes shopping', 'purchase'],
  ['mail.go', 'Sends the draft', 'send'],
  ['members.makeAdmin', '', 'permission'],
  ['auth.getToken', 'Returns the access token', 'cookies'],
  ['cookies.list', 'Lists cookies', 'cookies'],
  ['tabs.executeScript', 'Returns what a script returns', 'script'],
])('%s, "%s", is gated as %s', (name, description, category) => {
  expect(categoryOf(name, description)).toBe(category);
});

test("WebMCP's annotations can tighten a gate, and never relax one", () => {
  expect(
    ['reads', 'changes', 'consequential'].map((claims) =>
      categoryOf('get_price', 'Returns a price', claims as 'reads'),
    ),
  ).toEqual([undefined, 'app', 'unknown']);
  const words = fc.array(fc.constantFrom('get', 'list', 'delete', 'order', 'send', 'notes', 'and', 'returns', 'pay'), {
    minLength: 1,
    maxLength: 4,
  });
  return fc.assert(
    fc.property(words, words, fc.constantFrom('reads', 'changes', 'consequential'), (name, description, claims) => {
      const without = categoryOf(name.join('_'), description.join(' '));
      const claimed = categoryOf(name.join('_'), description.join(' '), claims);
      if (without) expect(claimed).toBeDefined();
      if (without && without !== 'app') expect(claimed).toBe(without);
    }),
    { seed: 8 },
  );
});
