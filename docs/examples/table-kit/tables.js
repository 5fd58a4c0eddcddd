/** Reads CSV with commas, semicolons or tabs, whichever its first line uses most. */
export function parseCsv(text) {
  const csv = text.replace(/^\uFEFF/, '');
  const [firstLine] = csv
    .trimStart()
    .replace(/"[^"]*"/g, '')
    .split(/[\r\n]/, 1);
  const [separator] = [',', ';', '\t'].sort((a, b) => firstLine.split(b).length - firstLine.split(a).length);
  const cell = new RegExp(`(?:"([^"]*(?:""[^"]*)*)"|([^${separator}\\r\\n]*))(${separator}|\\r\\n?|\\n|$)`, 'gy');
  const lines = [[]];
  for (const [, quoted, bare, end] of csv.matchAll(cell)) {
    lines.at(-1).push(quoted?.replaceAll('""', '"') ?? bare);
    if (end !== separator) lines.push([]);
  }
  const [columns, ...rows] = lines.filter((line) => line.some(Boolean));
  if (!columns) throw new RangeError('The CSV is empty.');
  if (new Set(columns).size < columns.length) throw new RangeError('Two columns have the same name.');
  const wrong = rows.findIndex((row) => row.length !== columns.length);
  if (wrong >= 0) throw new RangeError(`Row ${wrong + 1} has ${rows[wrong].length} cells, not ${columns.length}.`);
  return { columns, rows };
}

/** The columns after the first, which holds the labels, whose cells are all amounts. */
export function amountColumns({ columns, rows }) {
  return columns.filter((_, index) => index > 0 && rows.every((row) => /^\d+(\.\d+)?$/.test(row[index].trim())));
}

export function fillTable(element, { columns, rows }) {
  const line = (tag, cells) => {
    const row = document.createElement('tr');
    row.append(...cells.map((textContent) => Object.assign(document.createElement(tag), { textContent })));
    return row;
  };
  element.replaceChildren(line('th', columns));
  for (const row of rows) element.append(line('td', row));
}

export function drawChart({ columns, rows }, column) {
  if (rows.length > 200) throw new RangeError('A chart takes at most 200 rows.');
  const values = rows.map((row) => Number(row[columns.indexOf(column)]));
  const largest = Math.max(...values) || 1;
  const canvas = Object.assign(document.createElement('canvas'), { width: 1400, height: 100 + 60 * rows.length });
  const pen = canvas.getContext('2d');
  pen.fillStyle = '#fff';
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.font = '28px system-ui, sans-serif';
  pen.fillStyle = '#1c1b22';
  pen.fillText(`${column} by ${columns[0]}`, 20, 50);
  for (const [index, value] of values.entries()) {
    const [y, width] = [80 + 60 * index, (950 * value) / largest];
    pen.fillStyle = '#6750c4';
    pen.fillRect(260, y, width, 44);
    pen.fillStyle = '#1c1b22';
    pen.fillText(rows[index][0], 20, y + 32, 225);
    pen.fillText(String(value), 275 + width, y + 32);
  }
  return canvas;
}
