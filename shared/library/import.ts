// oxlint-disable-next-line typescript/triple-slash-reference -- the package ships no types
/// <reference path="./sniffer.d.ts" />
import sniffEncoding from 'html-encoding-sniffer';
import { Parser } from 'htmlparser2';
import { z } from 'zod';
import { Failure, messageOf } from '../failure.ts';
import { LIMITS } from '../limits.ts';
import { BACKUP_FORMAT, type Backup, type BackupNode } from './backup.ts';
import { isFileable, urlKey } from './tree.ts';

const FORMATS = [BACKUP_FORMAT, 'ai-smart-tab-manager-backup'];
const MAX_DEPTH = 32;

export interface Imported {
  backup: Backup;
  /** Bookmarklets, browser pages and the like. */
  leftOut: number;
}

function refusal(cause: string): Failure {
  return new Failure('invalid_backup', `${cause} Nothing was imported.`);
}

/** Exporters write seconds, milliseconds or microseconds. */
function dateFrom(written: unknown): number | undefined {
  return [1000, 1, 0.001].map((scale) => Math.round(Number(written) * scale)).find((at) => at > 0 && at <= Date.now());
}

const date = z.unknown().transform(dateFrom).optional();
const TOO_DEEP = `Its folders are nested more than ${MAX_DEPTH} deep.`;
const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);
const jsonNode = z
  .object({
    title: z.string(),
    url: z.string().nullish(),
    children: z.array(z.unknown()).nullish(),
    note: optional(z.string()),
    dateAdded: date,
  })
  .refine(({ url, children }) => typeof url === 'string' || children);
const source = z
  .string()
  .transform((text) => (/^\W*llm\W*$/i.test(text.normalize('NFKC')) ? ('llm' as const) : ('manual' as const)));
const placement = z.object({ source, placedAt: date });
const removal = z.object({ folderPath: z.string(), removedAt: z.coerce.number() });

function nodeFrom(value: unknown, path: string[]): BackupNode {
  if (path.length > MAX_DEPTH) throw refusal(TOO_DEEP);
  const { url, children, note, ...node } = jsonNode.safeParse(value).data ?? {};
  if (!('title' in node)) {
    const where = path.length > 0 ? `An entry in "${path.join('/').slice(0, 200)}"` : 'Its tree';
    throw refusal(`${where} is damaged: it needs a title, and a url or children.`);
  }
  if (typeof url === 'string') return { ...node, url } as BackupNode;
  const inner = (children ?? []).map((child) => nodeFrom(child, [...path, node.title as string]));
  return { ...node, note, children: inner } as BackupNode;
}

/** Records only add to the bookmarks, so one that makes no sense is left out. */
function recordsFrom<Value>(schema: z.ZodType<Value>, given: unknown): Record<string, Value> {
  return Object.fromEntries(
    Object.entries(given ?? {}).flatMap(([url, value]) => {
      const record = schema.safeParse(value).data;
      return record && isFileable(url) ? [[urlKey(url), record]] : [];
    }),
  );
}

function fromJson(text: string): Backup {
  let file: Record<string, unknown>;
  try {
    file = JSON.parse(text) as typeof file;
  } catch (error) {
    throw refusal(`The file is damaged or cut short: it is not valid JSON (${messageOf(error).slice(0, 150)}).`);
  }
  if (!FORMATS.includes(file.format as string)) {
    throw refusal(
      `This JSON is not a Tab Librarian backup: its format is not "${BACKUP_FORMAT}". From a browser, export bookmarks as HTML.`,
    );
  }
  if (Number(file.version) > 1)
    throw refusal(`It is a backup of version ${Number(file.version)}, and only version 1 can be read.`);
  const tree = nodeFrom(file.tree, []);
  if (!tree.children) throw refusal('Its tree is a bookmark, and should be a folder.');
  return { tree, placements: recordsFrom(placement, file.placements), removals: recordsFrom(removal, file.removals) };
}

/** The format is not well-formed HTML, and every exporter bends it. Only the order of its tags can be relied on. */
function fromHtml(text: string): Backup {
  const tree: BackupNode = { title: '', children: [] };
  const open: BackupNode[] = [];
  /** A folder whose list has yet to open. */
  let heading: BackupNode | undefined;
  let reading: [node: BackupNode, field: 'title' | 'note'] | undefined;
  const add = (node: BackupNode): BackupNode => {
    (open.at(-1) ?? tree).children?.push(node);
    reading = [node, 'title'];
    return node;
  };
  new Parser({
    onopentag(name, { href, add_date }) {
      if (name === 'a' && href !== undefined) {
        heading = undefined;
        add({ title: '', url: href, dateAdded: dateFrom(add_date) });
      }
      if (name === 'h3') heading = add({ title: '', children: [] });
      if (name === 'dt') reading = undefined;
      if (name === 'dd') reading = heading && [heading, 'note'];
      if (name !== 'dl') return;
      if (open.push(heading ?? open.at(-1) ?? tree) > MAX_DEPTH) throw refusal(TOO_DEEP);
      heading = reading = undefined;
    },
    ontext(piece) {
      if (reading) reading[0][reading[1]] = (reading[0][reading[1]] ?? '') + piece;
    },
    onclosetag(name, isImplied) {
      if (name === 'a' || name === 'h3') reading = undefined;
      if (name !== 'dl' || isImplied) return;
      open.pop();
      heading = reading = undefined;
    },
  }).end(text);
  if (open.length > 0) throw refusal('The file is cut short: a list of bookmarks never ends. Export it again.');
  return { tree, placements: {}, removals: {} };
}

function decode(bytes: Uint8Array): string {
  if (bytes[0] === 0x50 && bytes[1] === 0x4b)
    throw refusal('This is a zip archive. Unpack it, and choose the bookmarks file in it.');
  const encoding = sniffEncoding(bytes, { defaultEncoding: 'UTF-8' });
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).trim();
  } catch {
    throw refusal(`The file is not valid ${encoding} text. Export it again, or save it as UTF-8.`);
  }
}

export function refuseIfTooLarge(bytes: number): void {
  if (bytes > LIMITS.importBytes) throw refusal(`The file is larger than ${LIMITS.importBytes / 2 ** 20} MB.`);
}

/** Reads a Tab Librarian backup, or the bookmarks HTML that browsers export. It changes nothing. */
export function readBackup(bytes: Uint8Array): Imported {
  const text = decode(bytes);
  if (!text) throw refusal('The file is empty.');
  const isJson = /^[{[]/.test(text);
  if (!isJson && !/<!doctype netscape-bookmark|<dt\b[^>]*>\s*<(?:a|h3)\b/i.test(text)) {
    throw refusal('The file is neither a Tab Librarian backup (JSON) nor the bookmarks HTML that browsers export.');
  }
  const backup = isJson ? fromJson(text) : fromHtml(text);
  let nodes = 0;
  let leftOut = 0;
  function tidy(node: BackupNode): BackupNode[] {
    if (++nodes > LIMITS.importEntries)
      throw refusal(`It holds more than ${LIMITS.importEntries.toLocaleString('en')} entries. Split it.`);
    const title = node.title.replace(/\s*[\r\n\t]\s*/g, ' ').trim();
    if (node.url === undefined)
      return [{ title, note: node.note?.trim().slice(0, 120) || undefined, children: node.children?.flatMap(tidy) }];
    const url = URL.parse(node.url)?.href ?? '';
    if (isFileable(url)) return [{ title, url, dateAdded: node.dateAdded }];
    leftOut++;
    return [];
  }
  const [tree = backup.tree] = tidy(backup.tree);
  return { backup: { ...backup, tree }, leftOut };
}
