import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { safeFileName } from './names.ts';

test.each([
  ['../../.ssh/authorized_keys', 'text/plain', 'authorized_keys.txt'],
  ['C:\\Windows\\NUL.pdf', 'application/pdf', '_NUL.pdf'],
  ['Übersicht 2026.xlsx', 'application/zip', 'Übersicht_2026.xlsx'],
  ['$(reboot).png', 'image/png', 'reboot_.png'],
  ['2401.12345v2', 'application/pdf', '2401.12345v2.pdf'],
  ['invoice.php', 'application/pdf', 'invoice.php.pdf'],
  ['backup.001', 'application/octet-stream', 'backup.001'],
  ['', 'x/unknown', 'file.bin'],
])('%s is saved safely', (suggested, type, name) => {
  expect(safeFileName(suggested, type)).toBe(name);
});

test('any suggestion gives one short, visible base name', () => {
  const property = fc.property(fc.string({ unit: 'binary', maxLength: 400, size: 'max' }), (suggested) => {
    const name = safeFileName(suggested, 'text/plain');
    expect(name).toMatch(/^(?![.-])[\p{L}\p{M}\p{N}._-]+\.\w+$/u);
    expect(Buffer.byteLength(name)).toBeLessThan(256);
  });
  return fc.assert(property, { seed: 1 });
});
