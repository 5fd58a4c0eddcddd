import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyChoice, cleanAuthKey, DEFAULT_SETTINGS } from './settings.ts';

const choose = (fields) => applyChoice(DEFAULT_SETTINGS, { mode: 'embedded', ...fields });

test.each(['hs.example.com', ' https://HS.example.com/ \n', '\ufeffhttps://hs.example.com:443//'])(
  'reads the control server %j',
  (controlUrl) => expect(choose({ controlUrl }).controlUrl).toBe('https://hs.example.com'),
);

test.each([
  'ftp://hs.example.com',
  'https://me:secret@hs.example.com',
  'two words',
  'https://hs.example.com/?key=secret',
])('refuses the control server %j without repeating it', (controlUrl) =>
  expect(() => choose({ controlUrl })).toThrow(/^The control server must be an address like \S+$/),
);

test('a field that is left out keeps its value, and an empty one returns to the default', () => {
  const custom = choose({ hostname: 'desk', controlUrl: 'hs.example.com' });
  expect(applyChoice(custom, { mode: 'embedded' })).toEqual(custom);
  expect(applyChoice(custom, { mode: 'embedded', hostname: '', controlUrl: '' })).toEqual(choose({}));
});

test('any machine name becomes a DNS label or is refused by name', async () => {
  const property = fc.property(fc.string({ maxLength: 70 }), (hostname) => {
    let label;
    try {
      label = choose({ hostname }).hostname;
    } catch (error) {
      return error.code === 'invalid_arguments' && error.message.includes(hostname);
    }
    return label.length <= 63 && /^[a-z0-9-]+$/.test(label) && !/^-|-$/.test(label);
  });
  await fc.assert(property, { seed: 1 });
});

test('a whole command pasted as the auth key is refused', () => {
  expect(() => cleanAuthKey('tailscale up --auth-key=tskey-auth-x')).toThrow('Paste the key alone');
});
