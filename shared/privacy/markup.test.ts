import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { locationOf, parseMhtml, textOf, withText, writeMhtml } from '../archive/mhtml.ts';
import { scrubMhtml } from './markup-mhtml.ts';
import { scrubHtml } from './markup.ts';

const allows = (url: string) => url.startsWith('http') && !url.includes('bank.test');
const scrub = (html: string, ...secrets: string[]) => scrubHtml(html, { secrets, allows });

describe('HTML', () => {
  test.each([
    ['<input type="password" value="x1">', '<input type="password">'],
    ['<input name="cardNumber" value="4242" data-value="4242">', '<input name="cardNumber">'],
    ['<input type="hidden" name="n" value="x1">', '<input type="hidden" name="n">'],
    [
      '<textarea name="recovery phrase">x1 &lt;b&gt;</textarea>a',
      '<textarea name="recovery phrase">••••••</textarea>a',
    ],
    [
      '<div contenteditable="" aria-label="API key"><p>x1</p></div>',
      '<div contenteditable="" aria-label="API key">••••••</div>',
    ],
    [
      '<select autocomplete="cc-exp-month"><option selected="">4</option></select>',
      '<select autocomplete="cc-exp-month"></select>',
    ],
    ['<script id="state">{"a":"</p>"}</script><!-- x1 --><p onclick="go()">a</p>', '<script></script><p>a</p>'],
    ['<meta name="csrf-token" content="x1"><meta http-equiv="refresh" content="0;url=/x">', '<meta><meta>'],
    ['<meta property="csrf-token" content="x1"><meta http-equiv="X-CSRF-Token" content="x1">', '<meta><meta>'],
    ['<a data-url="/a?token=x1" ping="/b?sig=x1">', '<a data-url="/a?token=REDACTED" ping="/b?sig=REDACTED">'],
    ['<meta charset="shift_jis">', '<meta charset="utf-8">'],
    ['<a href="/a?b=1&amp;token=x1" data-csrf="x1">a</a>', '<a href="/a?b=1&#38;token=REDACTED">a</a>'],
    ['<iframe src="//bank.test/"></iframe><iframe srcdoc="x1"></iframe>', '<iframe></iframe><iframe></iframe>'],
  ])('%s', (html, scrubbed) => expect(scrub(html)).toBe(scrubbed));

  test('leaves the rest as it was written', () => {
    const html = `<!DOCTYPE html><svg viewBox="0 0 1 1"><path d="M0"/></svg><input value="Lisbon"><br><p>a &amp; b<iframe src="/x"></iframe>`;
    expect(scrub(html, 'hunter2')).toBe(html);
  });

  test('a secret that equals a word of the markup leaves the markup whole', () => {
    expect(scrub('<input type="password" value="password">', 'password')).toBe('<input type="password">');
  });

  test('what the live page knows to be secret goes, wherever it is mirrored', async () => {
    const secret = fc.stringMatching(/^[a-z"&<> ]{0,8}$/).map((middle) => `Q${middle}9Z`);
    const property = fc.property(secret, (value) => {
      const written = value.replace(/[&"<>]/g, (character) => `&#${character.charCodeAt(0)};`);
      const html = `<input type="text" value="${written}"><b title="${written}">${written}</b>`;
      expect(scrub(html, value)).toBe('<input type="text"><b>••••••</b>');
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe('MHTML', () => {
  const part = (type: string, location: string, body: string, id?: string) => {
    const headers = new Map([
      ['content-type', type],
      ['content-location', location],
    ]);
    return withText({ headers: id ? headers.set('content-id', `<${id}>`) : headers, body: '' }, body);
  };
  const fileOf = (...parts: ReturnType<typeof part>[]) =>
    writeMhtml({
      headers: new Map([['content-type', 'multipart/related;\r\n\tboundary="--b"']]),
      boundary: '--b',
      parts,
    }).join('');

  test('any text survives quoted-printable, in lines that the format allows', async () => {
    const text = fc.array(
      fc.oneof(fc.string({ unit: 'grapheme', size: 'medium' }), fc.constantFrom('\n', ' \n', '=', '%41')),
    );
    const property = fc.property(text, (pieces) => {
      const written = `a${pieces.join('')}`;
      const [read] = parseMhtml(fileOf(part('text/html', 'http://a.test/', written))).parts;
      expect(textOf(read!)).toBe(written.replaceAll('\n', '\r\n'));
      expect(read!.body.split('\r\n').filter((line) => line.length > 76 || /[^ -~]| $/.test(line))).toEqual([]);
    });
    await fc.assert(property, { seed: 1 });
  });

  test('a refused frame takes along what only it uses', () => {
    const file = fileOf(
      part(
        'text/html',
        'http://a.test/?token=x1',
        '<link href="http://a.test/s/a.css"><iframe src="cid:b"></iframe><iframe src="cid:ok"></iframe>',
        'a',
      ),
      part('text/css', 'http://a.test/s/a.css', 'p { background: url("../dot.png") }'),
      part('image/png', 'http://a.test/dot.png', ''),
      part(
        'text/html',
        'http://bank.test/',
        '<img src="http://cdn.test/cheque.png"><iframe src="cid:c"></iframe>',
        'b',
      ),
      part('image/png', 'http://cdn.test/cheque.png', ''),
      part('text/html', 'about:blank', 'balance', 'c'),
      part('text/html', 'http://ok.test/', 'fine', 'ok'),
    );
    const { pieces, origins } = scrubMhtml(file, { secrets: [], allows });
    expect(new Set(parseMhtml(pieces.join('')).parts.map(locationOf))).toEqual(
      new Set(['http://a.test/?token=REDACTED', 'http://a.test/s/a.css', 'http://a.test/dot.png', 'http://ok.test/']),
    );
    expect(origins).toEqual(['http://a.test', 'http://ok.test']);
  });

  test('a page that is itself refused yields nothing', () => {
    const file = fileOf(part('text/html', 'http://bank.test/', 'balance', 'a'));
    expect(() => scrubMhtml(file, { secrets: [], allows })).toThrow('may not use');
  });
});
