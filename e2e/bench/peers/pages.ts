import type { Site } from '../../harness/site.ts';

export const FIELDS = [
  'First name',
  'Last name',
  'Company',
  'Street',
  'District',
  'City',
  'Region',
  'Postcode',
  'Country',
  'Website',
];
export const SLOW_MS = 800;

export type Pages = ReturnType<typeof servePages>;

const FORM = `<title>Profile</title><h1>Profile</h1>
  <button onclick="count.textContent = 'Counted ' + ++window.clicks">Count</button>
  <button onclick="fetch('/slow').then((reply) => reply.text()).then((text) => (count.textContent = text + ' ' + ++window.clicks))">Load</button>
  <p id="count">Nothing yet</p>
  <form onsubmit="event.preventDefault(); count.textContent = 'Previewing ' + this.elements[0].value">
    ${FIELDS.map((label) => `<p><label>${label} <input></label></p>`).join('')}<button>Preview</button>
  </form><script>window.clicks = 0</script>`;

const operation = (summary: string) => ({ get: { summary, responses: { 200: { description: 'Found' } } } });
const API = {
  openapi: '3.0.0',
  info: { title: 'Stock', version: '1' },
  paths: Object.fromEntries(
    ['teas', 'pots', 'cups', 'trays', 'spoons', 'kettles'].map((name) => [
      `/api/${name}`,
      operation(`List the ${name}`),
    ]),
  ),
};
const SWAGGER = `<title>Stock API</title><link rel="stylesheet" href="/npm/swagger-ui-dist/swagger-ui.css"><div id="ui"></div>
  <script src="/npm/swagger-ui-dist/swagger-ui-bundle.js"></script>
  <script>SwaggerUIBundle({ spec: ${JSON.stringify(API)}, dom_id: '#ui', validatorUrl: null })</script>`;

/** Only the form was written for this benchmark. */
export function servePages(site: Site) {
  site.route('/slow', () => new Promise((resolve) => setTimeout(resolve, SLOW_MS, 'Loaded')));
  site.route('/api/teas', (_request, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end('["Lapsang"]'),
  );
  return {
    form: site.page(FORM),
    other: site.page('<title>Other</title><p>The person reads this.</p>', 'other.test'),
    swagger: site.page(SWAGGER),
    manual: site.url('/python/index.html'),
    json: site.url('/python/library/json.html'),
    stdtypes: site.url('/python/library/stdtypes.html'),
    dashboard: site.url('/npm/admin-lte/dist/index.html'),
  };
}
