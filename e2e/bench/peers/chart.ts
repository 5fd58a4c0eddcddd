import { round } from '../measure.ts';

const [ROW, LEFT, BAR, TOP] = [34, 270, 380, 44];
const [OURS, THEIRS] = ['#4f46e5', '#a8a29e'];

/** An SVG with one pair of bars for each operation, each pair on its own scale. */
export function drawChart(rows: { name: string; ours: number; theirs: number }[]): string {
  const bar = (y: number, ms: number, longest: number, fill: string) => {
    const width = Math.max(2, Math.round((ms / longest) * BAR));
    return `<rect x="${LEFT}" y="${y}" width="${width}" height="11" rx="2" fill="${fill}"/><text x="${LEFT + width + 6}" y="${y + 10}" font-size="11">${round(ms)} ms</text>`;
  };
  const pairs = rows.map(({ name, ours, theirs }, index) => {
    const [y, longest] = [TOP + index * ROW, Math.max(ours, theirs)];
    return `<text x="${LEFT - 10}" y="${y + 16}" text-anchor="end">${name}</text>${bar(y, ours, longest, OURS)}${bar(y + 13, theirs, longest, THEIRS)}`;
  });
  const key = (x: number, fill: string, label: string) =>
    `<rect x="${x}" y="14" width="11" height="11" rx="2" fill="${fill}"/><text x="${x + 17}" y="24">${label}</text>`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${LEFT + BAR + 80}" height="${TOP + rows.length * ROW + 6}" font-family="sans-serif" font-size="13" fill="#292524">`,
    '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
    key(LEFT, OURS, 'Pillion') + key(LEFT + 80, THEIRS, 'The best peer on that row'),
    ...pairs,
    '</svg>\n',
  ].join('\n');
}
