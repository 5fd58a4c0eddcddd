import { join } from 'node:path';
import type { Archive, SavedPage } from '../../../../shared/archive/records.ts';
import { indexable } from '../../../../shared/archive/words.ts';
import { Failure } from '../../../../shared/failure.ts';
import { redactUrlsIn } from '../../../../shared/privacy/text.ts';
import { percentDecoded, redactUrl } from '../../../../shared/privacy/urls.ts';
import { openDatabase } from '../../store/database.ts';
import { Store } from '../../store/store.ts';
import { mayOpen, sightOf, type Viewer } from './viewer.ts';

const MIGRATIONS = [
  `CREATE TABLE archives (id TEXT PRIMARY KEY, ticket TEXT NOT NULL UNIQUE, data TEXT NOT NULL) STRICT;
   CREATE TABLE pages (
     id INTEGER PRIMARY KEY AUTOINCREMENT, archive TEXT NOT NULL, origins TEXT NOT NULL, data TEXT NOT NULL
   ) STRICT;
   CREATE INDEX pages_of_archive ON pages (archive);
   -- The text itself stays in each page's folder.
   CREATE VIRTUAL TABLE words USING fts5 (
     title, body, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
   );`,
];

/** The folder is not stored, so that the data folder can move. */
export type NewArchive = Omit<Archive, 'folder'>;
export type NewPage = Omit<SavedPage, 'id' | 'archive' | 'origins'>;

interface PageRow {
  id: number;
  archive: string;
  origins: string;
  data: string;
}

function pageOf({ id, archive, origins, data }: PageRow): SavedPage {
  return { ...(JSON.parse(data) as NewPage), id, archive, origins: origins.split(' ') };
}

function originOf(url: string): string {
  return url === 'about:blank' ? url : new URL(url).origin;
}

/** The record of archives and their pages, in a database of its own. */
export class ArchiveIndex {
  readonly store: Store;
  readonly #root: string;

  constructor(home: string) {
    this.#root = join(home, 'archives');
    this.store = new Store(openDatabase(join(home, 'archives.db'), MIGRATIONS));
  }

  /** Newest first. */
  archives(): Archive[] {
    return this.#archives('ORDER BY rowid DESC');
  }

  madeBy(ticket: string): Archive | undefined {
    return this.#archives('WHERE ticket = ?', ticket)[0];
  }

  find(id: string): Archive | undefined {
    return this.#archives('WHERE id = ?', id)[0];
  }

  /** An archive that is not the viewer's is as good as none. */
  archive(id: string, viewer?: Viewer): Archive {
    const archive = this.find(id);
    if (archive && (!viewer || mayOpen(viewer, archive))) return archive;
    throw new Failure('no_such_archive', 'There is no such archive. List them with archive_read.');
  }

  pages(archive: string, viewer?: Viewer): SavedPage[] {
    const sees = viewer && sightOf(viewer);
    return this.store
      .all<PageRow>('SELECT * FROM pages WHERE archive = ? ORDER BY id', archive)
      .filter(({ origins }) => sees?.(origins) ?? true)
      .map(pageOf);
  }

  /** Those of the pages that the viewer may see. */
  pagesNumbered(ids: number[], viewer?: Viewer): SavedPage[] {
    const sees = viewer && sightOf(viewer);
    const open = viewer && this.openTo(viewer);
    return ids
      .flatMap((id) => this.store.get<PageRow>('SELECT * FROM pages WHERE id = ?', id) ?? [])
      .filter(({ archive, origins }) => !viewer || (open?.has(archive) && sees?.(origins)))
      .map(pageOf);
  }

  page(id: number, viewer?: Viewer): SavedPage {
    const [page] = this.pagesNumbered([id], viewer);
    if (page) return page;
    throw new Failure('no_such_page', 'There is no such page. Take its number from archive_search or archive_read.');
  }

  openTo(viewer: Viewer): Map<string, Archive> {
    return new Map(this.archives().flatMap((archive) => (mayOpen(viewer, archive) ? [[archive.id, archive]] : [])));
  }

  folderOf({ archive, id }: SavedPage): string {
    return join(this.#root, archive, 'pages', String(id));
  }

  add(archive: NewArchive, pages: NewPage[]): void {
    this.store.commitNow(() => {
      this.store.run('INSERT INTO archives VALUES (?, ?, ?)', archive.id, archive.ticket, JSON.stringify(archive));
      for (const page of pages) {
        const values = [archive.id, originOf(page.url), JSON.stringify(page)];
        const { lastInsertRowid } = this.store.run('INSERT INTO pages VALUES (NULL, ?, ?, ?)', ...values);
        this.#indexWords(Number(lastInsertRowid), page, '');
      }
    });
  }

  update(id: string, change: Partial<NewArchive>): void {
    const archive = { ...this.archive(id), ...change, folder: undefined };
    this.store.commitNow(() =>
      this.store.run('UPDATE archives SET data = ? WHERE id = ?', JSON.stringify(archive), id),
    );
  }

  /** `content` is given once a capture has said what the page holds. */
  updatePages(ids: number[], change: Partial<NewPage>, content?: { text: string; origins: string[] }): void {
    this.store.commitNow(() => {
      for (const before of this.pagesNumbered(ids)) {
        const page = { ...before, ...change };
        this.store.run('UPDATE pages SET data = ? WHERE id = ?', JSON.stringify(page), page.id);
        if (!content) continue;
        const origins = [...new Set([page.url, ...content.origins].map(originOf))].join(' ');
        this.store.run('UPDATE pages SET origins = ? WHERE id = ?', origins, page.id);
        this.#indexWords(page.id, page, content.text);
      }
    });
  }

  remove(id: string): void {
    this.store.commitNow(() => {
      this.store.run('DELETE FROM words WHERE rowid IN (SELECT id FROM pages WHERE archive = ?)', id);
      this.store.run('DELETE FROM pages WHERE archive = ?', id);
      this.store.run('DELETE FROM archives WHERE id = ?', id);
      // Deleted words stay in the index's pages until those are merged.
      this.store.run("INSERT INTO words (words) VALUES ('optimize')");
    });
  }

  /** Only what a model may see is indexed, or a token could be guessed piece by piece. */
  #indexWords(id: number, { title, url }: NewPage, text: string): void {
    const heading = `${redactUrlsIn(title)} ${percentDecoded(redactUrl(url))}`;
    const sql = 'INSERT OR REPLACE INTO words (rowid, title, body) VALUES (?, ?, ?)';
    this.store.run(sql, id, indexable(heading), indexable(text));
  }

  #archives(rest: string, ...values: unknown[]): Archive[] {
    return this.store
      .all<{ data: string }>(`SELECT data FROM archives ${rest}`, ...values)
      .map(({ data }) => JSON.parse(data) as NewArchive)
      .map((archive) => ({ ...archive, folder: join(this.#root, archive.id) }));
  }
}
