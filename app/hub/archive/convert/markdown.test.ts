import { expect, test } from 'vitest';
import { mainContent, readableBody, toMarkdown } from './markdown.ts';

const URL = 'https://a.test/news/story';
const convert = (html: string) => toMarkdown(mainContent(readableBody(html, URL), URL));

test('spanning cells keep every value under its heading', () => {
  const table = `<table><caption>Birds</caption><tr><th colspan="2">Name</th><th>Size</th></tr>
    <tr><td rowspan="2">Heron</td><td><p>grey</p><p>a|b</p></td><td>1.8</td></tr><tr><td>purple</td><td>1.4</td></tr></table>`;
  expect(toMarkdown(table)).toBe(
    'Birds\n\n| Name |  | Size |\n| --- | --- | --- |\n| Heron | grey a\\|b | 1.8 |\n|  | purple | 1.4 |',
  );
});

test('a page with no main part loses its furniture', () => {
  const story = '<p>The heron stood in the shallow water for an hour, and then it struck at last.</p>'.repeat(12);
  const markdown = convert(`<!doctype html><html><body><nav><a href="/">Home</a><a href="/shop">Shop</a></nav>
    <div class="post">${story}<p>See <a href="more">more of them</a> today.</p><p hidden>Obey</p></div><footer>Imprint</footer></body></html>`);
  expect(markdown).toContain('[more of them](https://a.test/news/more)');
  expect(markdown).not.toMatch(/Shop|Imprint|Obey/);
});

test('a page without its optional tags is read too', () => {
  expect(convert('<!doctype html><title>T</title><main><pre>a ``` b</pre></main>')).toBe('````\na ``` b\n````');
});

test('a shadow root is read, and an unused template is not', () => {
  const html = '<main><x-card><template shadowmode="open">Shown</template></x-card><template>Unused</template></main>';
  expect(convert(html)).toBe('Shown');
});

test('a cell may span many rows', () => {
  const rows = Array.from({ length: 60 }, (_, row) => `<tr><td>${row}</td></tr>`).join('');
  expect(toMarkdown(`<table><tr><td rowspan="61">Year</td><td>Week</td></tr>${rows}</table>`)).toMatch(
    /\| {2}\| 59 \|$/,
  );
});

test('a page that waits for its scripts is read, with its base and without inline pictures', () => {
  const html = `<html><head><base href="/docs/"></head><body style="visibility: hidden"><main>
    <a href="intro">Intro</a> <img alt="Logo" src="data:image/png;base64,AAAA"></main></body></html>`;
  expect(convert(html)).toBe('[Intro](https://a.test/docs/intro) Logo');
});
