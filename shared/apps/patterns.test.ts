import { expect, test } from 'vitest';
import { forbiddenIn, linksManifestInHead } from './patterns.ts';

test('forbidden patterns are found by line, but not in comments or in methods of the same name', () => {
  const source = [
    '// alert("no")',
    'toast.alert(1); dialog.confirm(2); function prompt() {}',
    'if (window.confirm("x")) navigator.clipboard.writeText(y);',
    'link.download === name',
    'alert (1)',
  ];
  expect(forbiddenIn(source.join('\r\n'))).toEqual([
    { pattern: 'alert()', lines: [5] },
    { pattern: 'confirm()', lines: [3] },
    { pattern: 'the clipboard', lines: [3] },
  ]);
});

test.each([
  ['<link rel="abp-manifest" href="a.json">', true],
  ["<LINK href='a.json'\n REL=abp-manifest>", true],
  ['<link rel="abp-manifest">', false],
  ['</head><link rel="abp-manifest" href="a.json">', false],
  [`${' '.repeat(50_000)}<link rel="abp-manifest" href="a.json">`, false],
])('case %# of a link in raw HTML', (html, found) => {
  expect(linksManifestInHead(html)).toBe(found);
});
