import { copyFileSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import mime from 'mime';
import { PAGE_STATUSES, type Archive, type ArchiveSummary } from '../../../../shared/archive/records.ts';
import type { PageView } from '../../../../shared/console/archive.ts';
import { Failure } from '../../../../shared/failure.ts';
import { filterOutput } from '../../../../shared/privacy/output.ts';
import { textOf } from './folders.ts';
import type { ArchiveIndex } from './index-db.ts';
import { sightOf, type Viewer } from './viewer.ts';

const VIEWED_CHARACTERS = 400_000;
const VIEWED_IMAGE_BYTES = 16 * 1024 * 1024;
const SAVED_IMAGE = /(?<=\]\()\.\.\/\.\.\/images\/[\da-f]+\.\w+/g;

/** Counts only the pages that the viewer may see. */
export function summarize(index: ArchiveIndex, archive: Archive, viewer: Viewer): ArchiveSummary {
  const sees = sightOf(viewer);
  const groups = index.store.all<{ origins: string; status: string; captured: number; pages: number }>(
    `SELECT origins, data ->> 'status' AS status, json_array_length(data, '$.files') > 0 AS captured, count(*) AS pages
     FROM pages WHERE archive = ? GROUP BY 1, 2, 3`,
    archive.id,
  );
  const count = (matches: (group: (typeof groups)[number]) => boolean): number =>
    groups.reduce((sum, group) => sum + (sees(group.origins) && matches(group) ? group.pages : 0), 0);
  const counts = Object.fromEntries(
    PAGE_STATUSES.map((status) => [status, count((group) => group.status === status)]),
  ) as ArchiveSummary['counts'];
  counts.not_found += archive.missing.length;
  return { ...archive, counts, listed: count(() => true), captured: count(({ captured }) => captured === 1) };
}

function dataUrl(path: string): string {
  return `data:${mime.getType(path)};base64,${readFileSync(path, 'base64')}`;
}

/** All that the console needs to show a page, so that it loads nothing. */
export function viewOf(index: ArchiveIndex, id: number, viewer: Viewer): PageView {
  const page = index.page(id, viewer);
  const folder = index.folderOf(page);
  const markdown = textOf(index, page, 'main.md', 'content.md');
  const text = markdown || textOf(index, page, 'text.txt');
  const shown = text.slice(0, VIEWED_CHARACTERS);
  let room = VIEWED_IMAGE_BYTES;
  const images = [...new Set(shown.match(SAVED_IMAGE))]
    .filter((name) => existsSync(join(folder, name)) && (room -= statSync(join(folder, name)).size) >= 0)
    .map((name) => [name, dataUrl(join(folder, name))] as const);
  const screenshot = page.files.find((name) => name.startsWith('screenshot.') && existsSync(join(folder, name)));
  return {
    page,
    folder,
    text: shown,
    isMarkdown: markdown !== '',
    isCut: shown.length < text.length,
    images: Object.fromEntries(images),
    screenshot: screenshot && dataUrl(join(folder, screenshot)),
  };
}

export interface Copied {
  size: number;
  /** The origins that it holds anything of. */
  sources: string[];
}

/** Copies one of `files` for an agent. Lists lose what the policy now hides. */
export function copyOut(
  { folder, files: names, origins = [] }: { folder: string; files: string[]; origins?: string[] },
  name: string,
  to: string,
  viewer: Viewer,
): Copied {
  const sources = new Set(origins);
  const from = join(folder, name);
  if (!names.includes(name) || !existsSync(from))
    throw new Failure('no_such_file', `There is no such file. It has: ${names.join(', ') || 'none'}.`);
  if (name.endsWith('.json')) {
    const sees = sightOf(viewer);
    const visible = (url: string): boolean => {
      const origin = URL.parse(url)?.origin ?? url;
      if (sees(origin)) sources.add(origin);
      return sees(origin);
    };
    const filtered = filterOutput(JSON.parse(readFileSync(from, 'utf8')), { visible, unmasked: true });
    writeFileSync(to, JSON.stringify(filtered, undefined, 1));
  } else copyFileSync(from, to);
  return { size: statSync(to).size, sources: [...sources] };
}
