import { expect, test } from 'vitest';
import type { Cdp } from '../harness/cdp.ts';
import { seeingRide } from './fixture.ts';

const { visit, ride } = seeingRide();

const ROLES = 'button link textbox searchbox combobox spinbutton slider checkbox radio switch tab menuitem'.split(' ');
/** Chromium's own names for what has no ARIA role. */
const ALIASES: Record<string, string> = { DisclosureTriangle: 'button', Date: 'textbox', ColorWell: 'textbox' };
const CONTROL = new RegExp(`\\b(${ROLES.join('|')}) ("(?:[^"\\\\]|\\\\.)*") e\\d+`, 'g');

/** Icon fonts draw private characters, which mean nothing to a reader. */
const tidy = (name: string) =>
  name
    .replace(/[\ue000-\uf8ff\u200b]/g, '')
    .replace(/\s+/g, ' ')
    .trim();

/** Skip links and closed drawers wait off the page, where a person cannot see them and snapshots leave them out. */
const IS_OFF_PAGE = `function () {
  const { left, right, bottom } = this.getBoundingClientRect();
  for (let outer = this.parentElement; outer; outer = outer.parentElement) {
    if (getComputedStyle(outer).overflowX === 'hidden' && left >= outer.getBoundingClientRect().right) return true;
  }
  return right <= 0 || bottom <= 0;
}`;

async function isOffPage(session: Cdp, backendNodeId: number) {
  const { object } = await session.send('DOM.resolveNode', { backendNodeId });
  const call = { objectId: object.objectId, functionDeclaration: IS_OFF_PAGE };
  return (await session.send('Runtime.callFunctionOn', call)).result.value;
}

async function chromiumsControls(session: Cdp) {
  const { nodes } = await session.send('Accessibility.getFullAXTree');
  const controls = (nodes as any[]).map(async ({ ignored, role, name, backendDOMNodeId }) => {
    const known = ALIASES[role?.value] ?? role?.value?.replace(/^doc-(?:noteref|backlink)$/, 'link');
    if (ignored || !ROLES.includes(known) || (await isOffPage(session, backendDOMNodeId))) return [];
    return [`${known} ${tidy(name?.value ?? '')}`];
  });
  return (await Promise.all(controls)).flat();
}

/** What is left of `these` once each of `those` has been taken out. */
function less(these: string[], those: string[]) {
  const left = [...these];
  for (const each of those) if (left.includes(each)) left.splice(left.indexOf(each), 1);
  return left;
}

function swaggerPage() {
  const operation = (summary: string) => ({
    summary,
    parameters: [
      { name: 'id', in: 'query', schema: { type: 'integer' } },
      { name: 'state', in: 'query', schema: { type: 'string', enum: ['open', 'shut'] } },
    ],
    responses: { 200: { description: 'Fine', content: { 'application/json': { schema: { type: 'object' } } } } },
  });
  const paths = Object.fromEntries(
    ['pets', 'orders', 'users'].map((path) => [`/${path}`, { get: operation('List'), post: operation('Add') }]),
  );
  const spec = { openapi: '3.0.0', info: { title: 'Shop', version: '1' }, paths };
  return `<link rel=stylesheet href=/npm/swagger-ui-dist/swagger-ui.css><div id=ui></div>
    <script src=/npm/swagger-ui-dist/swagger-ui-bundle.js></script>
    <script>SwaggerUIBundle({ dom_id: '#ui', docExpansion: 'full', tryItOutEnabled: true, spec: ${JSON.stringify(spec)} })</script>`;
}

const lte = (...names: string[]) => names.map((name) => `/npm/admin-lte/dist/${name}.html`);
const SITES = {
  'the Python manual': ['index', 'library/json', 'library/functions', 'search', 'tutorial/index'].map(
    (name) => `/python/${name}.html`,
  ),
  AdminLTE: lte(
    'index',
    'index2',
    'forms/general',
    'tables/simple',
    'UI/general',
    'widgets/cards',
    'examples/register-v2',
  ),
  'Swagger UI': [swaggerPage()],
};

test.each(Object.entries(SITES))("roles and names in %s agree with Chromium's own", async (site, pages) => {
  const ours = [];
  const theirs = [];
  for (const source of pages) {
    const page = await visit(source.startsWith('/') ? ride().site.url(source) : source);
    if (!source.startsWith('/'))
      await expect.poll(() => page.evaluate('document.querySelectorAll(".execute").length')).toBe(6);
    const text = await page.snapshot({ full: true });
    ours.push(
      ...[...text.matchAll(CONTROL)].map(([, role, name]) => `${role} ${name!.slice(1, -1).replace(/\\(.)/g, '$1')}`),
    );
    const session = await ride().browser.page(page.url);
    theirs.push(...(await chromiumsControls(session).finally(() => session.close())));
  }
  const [missing, extra] = [less(theirs, ours), less(ours, theirs)];
  console.log(`${site}: ${theirs.length - missing.length} of ${theirs.length} controls agree`);
  expect(theirs.length).toBeGreaterThan(30);
  expect(
    Math.max(missing.length, extra.length) / theirs.length,
    JSON.stringify({ missing, extra }),
  ).toBeLessThanOrEqual(0.01);
});
