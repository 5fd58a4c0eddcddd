import { expect, test } from 'vitest';
import { ownTitle } from './titles.ts';

test('a title that is only the address is dropped', () => {
  const url = 'https://www.site.test/caf%C3%A9?token=abc';
  for (const title of ['site.test/café?token=abc', url, 'site.test']) expect(ownTitle(title, url)).toBe('');
  for (const title of ['site.test: Home', 'Café / Menu']) expect(ownTitle(title, url)).toBe(title);
});
