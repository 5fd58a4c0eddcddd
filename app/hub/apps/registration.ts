import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import type { z } from 'zod';
import type { HostedApp, hostedRegistration } from '../../../shared/console/apps.ts';
import { Failure } from '../../../shared/failure.ts';
import { absolutePath } from '../files/paths.ts';

const DEFAULT_PAGE = 'abp-app.html';

function existingPath(pasted: string): string {
  const path = absolutePath(pasted);
  if (!existsSync(path)) throw new Failure('invalid_path', `There is nothing at ${path}. Check the path.`);
  return path;
}

function titleOf(folder: string): string {
  const path = join(folder, 'manifest.json');
  if (!existsSync(path))
    throw new Failure(
      'not_an_extension',
      `${folder} has no manifest.json. Give the folder of the unpacked, built extension.`,
    );
  // Browsers allow comments and a byte order mark there.
  const { name, manifest_version: version } = (parse(readFileSync(path, 'utf8').trimStart()) ?? {}) as Record<
    string,
    unknown
  >;
  if (typeof name !== 'string' || typeof version !== 'number')
    throw new Failure('not_an_extension', `${path} has no name or manifest_version, so it is not an extension's.`);
  return (name.startsWith('__MSG_') ? basename(folder) : name).slice(0, 100);
}

/** Checks what the person typed, and gives the app a name that none of `others` has. */
export function register(given: z.infer<typeof hostedRegistration>, others: HostedApp[]): HostedApp {
  const path = realpathSync(existingPath(given.folder));
  const folder = basename(path) === 'manifest.json' ? dirname(path) : path;
  const title = titleOf(folder);
  const page = given.page.replaceAll('\\', '/').replace(/^\.?\/+/, '') || DEFAULT_PAGE;
  if (page.split('/').includes('..') || !existsSync(join(folder, page.replace(/[?#].*/, ''))))
    throw new Failure('no_such_page', `The extension has no ${page}. Name the page that defines window.abp.`);
  if (others.some((other) => other.folder === folder && other.page === page))
    throw new Failure('already_registered', `${title} is registered already.`);
  const browser = given.browser && existingPath(given.browser);
  if (browser && !statSync(browser).isFile())
    throw new Failure('invalid_path', `${browser} is a folder. Give the browser's program file.`);

  const stem =
    title
      .normalize('NFKD')
      .toLowerCase()
      .replace(/\p{M}/gu, '')
      .match(/[a-z\d]+/g)
      ?.join('-')
      .slice(0, 40) ?? 'app';
  let name = stem;
  for (let number = 2; others.some((other) => other.name === name); number++) name = `${stem}-${number}`;
  return { name, title, folder, page, browser, visible: given.visible };
}
