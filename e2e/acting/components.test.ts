import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { refIn } from '../harness/ride.ts';
import { scratchFolder } from '../harness/util.ts';
import { MODES, shareRide } from './modes.ts';

const shared = shareRide();
const { open } = shared;
const outDir = scratchFolder('apps');

beforeAll(async () => {
  const input = ['mui', 'virtual'].map((name) => join(import.meta.dirname, 'apps', `${name}.tsx`));
  await build({
    configFile: false,
    logLevel: 'error',
    define: { 'process.env.NODE_ENV': '"production"' },
    oxc: { jsx: { development: false } },
    build: { outDir, rolldownOptions: { input, output: { entryFileNames: '[name].js' } } },
  });
  shared.ride.site.folder('/apps/', outDir);
});
afterAll(() => rmSync(outDir, { recursive: true }));

describe.each(MODES)('$name', (mode) => {
  test("MUI's text field, select, autocomplete, date field and checkbox", async () => {
    const { act, state } = await open('<script type=module src=/apps/mui.js></script>', mode);
    const preview = async () => {
      await act('click', { target: 'button "Preview"' });
      return JSON.parse(await state('preview.textContent'));
    };
    await act('wait_for', { text: 'Preview' });
    const filled = await act('fill_form', {
      fields: [
        { target: 'textbox "Name"', value: 'Ada' },
        { target: 'combobox "Cabin"', value: 'Business' },
        { target: 'group "Date"', value: '2027-03-15' },
        { target: 'checkbox "Pets"', value: true },
      ],
    });
    expect(filled).not.toContain('still shows');
    expect(await act('select_option', { target: 'combobox "City"', values: ['Lisbon'] })).not.toContain('still shows');
    expect(await preview()).toEqual({ name: 'Ada', cabin: 'j', city: 'Lisbon', date: '2027-03-15', pets: true });

    await act('type', { target: 'textbox "Name"', text: '' });
    await act('click', { target: refIn(await act('click', { target: 'combobox "Cabin"' }), 'option "Economy"') });
    const suggestions = await act('type', { target: 'combobox "City"', text: 'Berl', slowly: true });
    await act('click', { target: refIn(suggestions, 'option "Berlin"') });
    await act('type', { target: 'group "Date"', text: '12/01/2028' });
    expect(await preview()).toEqual({ name: '', cabin: 'y', city: 'Berlin', date: '2028-12-01', pets: true });
  });

  test('a Vue form', async () => {
    const { act, state } = await open(
      `<div id=app><form @submit.prevent="shown = JSON.stringify(data)"><label>Name <input v-model.trim=data.name></label>
      <label>Notes <textarea v-model.lazy=data.notes></textarea></label><label>Size <select v-model=data.size><option>S<option>L</select></label>
      <label><input type=checkbox v-model=data.gift> Gift</label><label v-show=data.gift>Card <input v-model=data.card></label>
      <label>Count <input type=number v-model.number=data.count></label><button>Preview</button><output id=out>{{ shown }}</output></form></div>
      <script src=/npm/vue/dist/vue.global.prod.js></script><script>Vue.createApp({ data: () => ({ data: {}, shown: '' }) }).mount('#app')</script>`,
      mode,
    );
    const filled = await act('fill_form', {
      fields: [
        { target: 'textbox "Name"', value: ' Ada ' },
        { target: 'combobox "Size"', value: 'L' },
        { target: 'checkbox "Gift"', value: true },
        { target: 'label:nth-of-type(5) input', value: 'Hello' },
        { target: 'textarea', value: 'a\nb' },
      ],
    });
    expect(filled).not.toContain('still shows');
    expect(await act('type', { target: '[type=number]', text: '3', submit: true })).toContain('Ada');
    expect(JSON.parse(await state('out.textContent'))).toEqual({
      name: 'Ada',
      size: 'L',
      gift: true,
      card: 'Hello',
      notes: 'a\nb',
      count: 3,
    });
  });

  test('Shoelace web components', async () => {
    const { act, state } = await open(
      `<link rel=stylesheet href=/npm/@shoelace-style/shoelace/cdn/themes/light.css><script type=module src=/npm/@shoelace-style/shoelace/cdn/shoelace.js></script>
      <form id=f onsubmit="event.preventDefault(); out.textContent = new URLSearchParams(new FormData(f))"><sl-input name=name label=Name></sl-input>
      <sl-select name=tea label=Tea><sl-option value=g>Green</sl-option><sl-option value=b>Black</sl-option></sl-select>
      <sl-checkbox name=milk>Milk</sl-checkbox><sl-switch name=hot>Hot</sl-switch>
      <sl-radio-group name=cup label=Cup><sl-radio value=s>Small</sl-radio><sl-radio value=l>Large</sl-radio></sl-radio-group>
      <sl-button type=submit>Preview</sl-button></form><output id=out></output>`,
      mode,
    );
    await act('wait_for', { target: 'button "Preview"' });
    const filled = await act('fill_form', {
      fields: [
        { target: 'sl-input', value: 'Ada' },
        { target: 'checkbox "Milk"', value: true },
        { target: 'radio "Large"', value: true },
      ],
    });
    expect(filled).not.toContain('still shows');
    expect(await act('select_option', { target: 'combobox "Tea"', values: ['Black'] })).not.toContain('still shows');
    await act('click', { target: 'switch "Hot"' });
    expect(await act('click', { target: 'button "Preview"' })).toContain('name=Ada');
    expect(Object.fromEntries(new URLSearchParams(await state('out.textContent')))).toEqual({
      name: 'Ada',
      tea: 'b',
      milk: 'on',
      hot: 'on',
      cup: 'l',
    });
  });

  test('a Quill editor', async () => {
    const { act, state } = await open(
      `<link rel=stylesheet href=/npm/quill/dist/quill.snow.css><div id=editor><p>Old text</p></div>
      <script src=/npm/quill/dist/quill.js></script><script>quill = new Quill('#editor', { theme: 'snow' })</script>`,
      mode,
    );
    await act('type', { target: '.ql-editor', text: 'First\nSecond' });
    expect(await state('quill.getText()')).toBe('First\nSecond\n');
    await act('type', { target: '.ql-editor', text: 'Bold', slowly: true });
    await act('press_key', { key: 'ControlOrMeta+a' });
    await act('click', { target: 'button "bold"' });
    expect(await state('quill.getContents().ops')).toEqual([
      { attributes: { bold: true }, insert: 'Bold' },
      { insert: '\n' },
    ]);
  });

  test.each([false, true])('a SortableJS list, pointer fallback %s', async (forceFallback) => {
    const { act, state } = await open(
      `<style>li { padding: 12px }</style><ul id=list>${['a', 'b', 'c', 'd'].map((id) => `<li id=${id} data-id=${id}>Item ${id}`).join('')}</ul>
      <script src=/npm/sortablejs/Sortable.min.js></script><script>sortable = Sortable.create(list, { animation: 100, forceFallback: ${forceFallback} })</script>`,
      mode,
    );
    await act('drag', { startTarget: '#a', endTarget: '#c' });
    expect(await state('sortable.toArray().join("")')).toBe('bcad');
    await act('drag', { startTarget: '#d', endTarget: '#b' });
    expect(await state('sortable.toArray().join("")')).toBe('dbca');
  });

  test('a virtual list of 10,000 rows', async () => {
    const { act, state } = await open('<script type=module src=/apps/virtual.js></script>', mode);
    await act('wait_for', { text: 'Row 3' });
    const middle = await act('scroll', { target: 'button "Row 3"', direction: 'down', pixels: 150_000 });
    await act('click', { target: refIn(middle, 'button "Row 5003"') });
    expect(await state('picked.textContent')).toBe('5003');
    expect(await act('scroll', { target: '#rows', direction: 'bottom' })).toContain('Row 9999');
    expect(await act('scroll', { target: '#rows', direction: 'down' })).toContain('no further');
  });

  test('Swagger UI', async () => {
    const { site } = shared.ride;
    const parameters = [{ name: 'kind', in: 'query', schema: { type: 'string' } }];
    const get = { summary: 'List pets', parameters, responses: { 200: { description: 'OK' } } };
    const spec = { openapi: '3.0.0', info: { title: 'Pets', version: '1' }, paths: { '/pets': { get } } };
    site.route('/pets', ({ query }) => `Found a ${query.get('kind')}`);
    const { act } = await open(
      `<link rel=stylesheet href=/npm/swagger-ui-dist/swagger-ui.css><div id=ui></div><script src=/npm/swagger-ui-dist/swagger-ui-bundle.js></script>
      <script>SwaggerUIBundle({ dom_id: '#ui', validatorUrl: null, spec: ${JSON.stringify(spec)} })</script>`,
      mode,
    );
    const kind = `cat${Number(mode.trusted)}${Number(mode.foreground)}`;
    await act('wait_for', { text: 'List pets' });
    await act('click', { target: '.opblock-summary-control' });
    await act('wait_for', { text: 'Try it out' });
    await act('click', { target: 'button "Try it out"' });
    await act('type', { target: 'textbox "kind"', text: kind });
    expect(await act('click', { target: 'button "Execute"' })).toContain(`Found a ${kind}`);
    expect(site.received('/pets').filter(({ query }) => query.get('kind') === kind)).toHaveLength(1);
  });
});
