import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { until, type Ride } from '../harness/ride.ts';

/** A PDF with one line of text on each page. */
export function pdfOf(...lines: string[]): Buffer {
  const kids = lines.map((_, index) => `${4 + 2 * index} 0 R`).join(' ');
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Kids [${kids}] /Count ${lines.length} >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    ...lines.flatMap((line, index) => {
      const drawing = `BT /F1 12 Tf 40 700 Td (${line}) Tj ET`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R >> >> /Contents ${5 + 2 * index} 0 R >>`,
        `<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.4\n';
  const entries = objects.map((object, index) => {
    const entry = `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return entry;
  });
  const size = objects.length + 1;
  return Buffer.from(
    `${file}xref\n0 ${size}\n0000000000 65535 f \n${entries.join('')}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`,
  );
}

export function pngOf(red: number, green: number, blue: number): Buffer {
  const png = new PNG({ width: 120, height: 60 });
  png.data.fill(Buffer.from([red, green, blue, 255]));
  return PNG.sync.write(png);
}

export function serve({ site }: Pick<Ride, 'site'>, path: string, type: string, body: Buffer | string, host?: string) {
  // A tab that wakes then asks the server again.
  const headers = { 'content-type': type, 'cache-control': 'no-store' };
  site.route(path, (_request, response) => void response.writeHead(200, headers).end(body));
  return site.url(path, host);
}

export function archiveIn(text: string): string {
  const id = /^archive (\S+)/m.exec(text)?.[1];
  if (!id) throw new Error(`No archive in: ${text}`);
  return id;
}

/** The text of a call that may outlast its first answer. */
export async function finished(agent: Ride['agent'], name: string, input: object): Promise<string> {
  const text = await agent.ok(name, input);
  return /^(?:running|queued) t_/.test(text) ? (await agent.settle(text)).text : text;
}

/** Every file below a folder as one text, with MHTML's line breaks undone. */
export function everythingIn(folder: string): string {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1').replaceAll('=\r\n', ''))
    .join('\n');
}

export function tabsInBrowser({ browser }: Pick<Ride, 'browser'>): Promise<any[]> {
  return browser.inWorker('chrome.tabs.query({})');
}

export async function discard(ride: Ride, url: string) {
  const { id } = (await tabsInBrowser(ride)).find((tab) => tab.url === url);
  await ride.browser.inWorker(`chrome.tabs.discard(${id})`);
  await until('the tab to sleep', async () =>
    (await ride.call('tabs_list', { deviceId: ride.browser.deviceId })).some((tab) => tab.url === url && tab.asleep),
  );
}
