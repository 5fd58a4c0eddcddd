import { serveAbp } from './abp.js';
import { amountColumns, drawChart, fillTable, parseCsv } from './tables.js';

const manifest = await (await fetch('abp.json')).json();
const find = (selector) => document.querySelector(selector);

function capability(name, properties, run) {
  const { description } = manifest.capabilities.find((each) => each.name === name);
  const inputSchema = { type: 'object', properties: { csv: { type: 'string' }, ...properties }, required: ['csv'] };
  return {
    [name]: { description, inputSchema, run: async (params, client) => run(parseCsv(params.csv), params, client) },
  };
}

async function chooseColumn(table, client) {
  const columns = amountColumns(table);
  if (columns.length < 2) return columns[0];
  const options = columns.map((value) => ({ value, label: value }));
  return (await client.elicit('elicitation/select', { prompt: 'Which column should be drawn?', options }))?.selected;
}

serveAbp(manifest.app, {
  ...capability('convert.csvToJson', {}, ({ columns, rows }) =>
    rows.map((row) => Object.fromEntries(columns.map((column, index) => [column, row[index]]))),
  ),
  ...capability('render.chart', { column: { type: 'string' } }, async (table, params, client) => {
    const column = params.column ?? (await chooseColumn(table, client));
    if (!amountColumns(table).includes(column))
      throw new RangeError('Choose a column of amounts, other than the first.');
    client.progress(1, 2, 'Drawing');
    const content = drawChart(table, column).toDataURL().split(',')[1];
    return { column, chart: { content, encoding: 'base64', mimeType: 'image/png', filename: `${column}.png` } };
  }),
  // Printing is ABP's signal to the client to make a PDF of the page.
  ...capability('export.pdf', {}, (table) => {
    fillTable(find('#printout'), table);
    window.print();
    return { rows: table.rows.length };
  }),
});

function showTyped() {
  try {
    const table = parseCsv(find('textarea').value);
    for (const id of ['#preview', '#printout']) fillTable(find(id), table);
    find('#chart').replaceChildren(...amountColumns(table).map((column) => drawChart(table, column)));
    find('[role=alert]').textContent = '';
  } catch (error) {
    find('[role=alert]').textContent = error.message;
  }
}

find('textarea').addEventListener('input', showTyped);
showTyped();
