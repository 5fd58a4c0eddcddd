import { hasCode, messageOf } from '../failure.ts';
import { VERSION } from '../version.ts';
import { awaitObject } from './connect.ts';
import { ask, type AppHost } from './host.ts';
import { APP_LIMITS, APP_TIMES } from './limits.ts';
import { fetchManifest, readText, versionWarning, type Manifest } from './manifest.ts';
import { forbiddenIn, linksManifestInHead } from './patterns.ts';
import type { Finding, Presence } from './replies.ts';
import type { AppReport } from './report.ts';

const MAX_SOURCE_BYTES = 5 * 2 ** 20;

type Web = NonNullable<AppHost['web']>;

const error = (text: string): Finding => ({ level: 'error', text });
const warning = (text: string): Finding => ({ level: 'warning', text });
/** Our failures end with advice to an agent, which is of no use to an author. */
const causeOf = (failure: unknown): string => messageOf(failure).replace(/\. (?:Use|Call|Reload) .*/, '.');

async function sourceAt(web: Web, url: string, signal: AbortSignal): Promise<string | undefined> {
  try {
    const response = await web.fetch(url, {}, AbortSignal.any([signal, AbortSignal.timeout(APP_TIMES.step)]));
    return response.ok ? (await readText(response, MAX_SOURCE_BYTES)).text : undefined;
  } catch {
    return undefined;
  }
}

async function checkSources(web: Web, scripts: string[], signal: AbortSignal): Promise<Finding[]> {
  const own = scripts.filter((url) => URL.parse(url)?.origin === new URL(web.url).origin);
  const checks = [web.url, ...own].map(async (url, index) => {
    const source = await sourceAt(web, url, signal);
    const { pathname } = new URL(url);
    if (source === undefined) return [warning(`${pathname} could not be fetched, so it was not searched.`)];
    const found = forbiddenIn(source).map(({ pattern, lines }) =>
      warning(`${pathname}:${lines.join(',')} uses ${pattern}, which is forbidden if a handler can reach it.`),
    );
    if (index > 0 || linksManifestInHead(source)) return found;
    return [
      error('The HTML as served has no <link rel="abp-manifest" href> in its head and first 50,000 characters.'),
      ...found,
    ];
  });
  return (await Promise.all(checks)).flat();
}

async function checkManifest(
  web: Web,
  { manifestUrl }: Presence,
  signal: AbortSignal,
): Promise<{ manifest?: Manifest; findings: Finding[] }> {
  if (manifestUrl === undefined) return { findings: [] };
  try {
    const manifest = await fetchManifest(web, manifestUrl, signal);
    const mismatch = versionWarning(manifest.abp);
    return { manifest, findings: mismatch ? [warning(mismatch)] : [] };
  } catch (failure) {
    if (!hasCode(failure, 'bad_manifest')) throw failure;
    return { findings: [error(causeOf(failure))] };
  }
}

function checkNames(declared: string[] | undefined, actual: string[] | undefined): Finding[] {
  return [...new Set([...(declared ?? []), ...(actual ?? [])])].flatMap((whole) => {
    const name = JSON.stringify(whole.slice(0, 128));
    return [
      whole.startsWith('clipboard.') && error(`${name} is a clipboard capability, which is never allowed.`),
      /^(?:ui\.|state\.set)/.test(whole) && warning(`${name} drives the interface. Offer its outcome instead.`),
      !/^[a-z][a-zA-Z\d]*(?:\.[a-z][a-zA-Z\d]*)+$/.test(whole) && warning(`${name} is not dotted camelCase.`),
      actual?.includes(whole) === false && warning(`${name} is in the manifest, but not offered at run time.`),
      declared?.includes(whole) === false && warning(`${name} is offered at run time, but not in the manifest.`),
    ].filter((finding) => finding !== false);
  });
}

/** Where an app breaks the specification. It runs none of the app's capabilities. */
export async function checkApp(host: AppHost): Promise<AppReport> {
  const { web, signal } = host;
  host.extend(4 * APP_TIMES.step);
  const presence = await ask(host, 'discover', null);
  const { manifest, findings = [] } = web ? await checkManifest(web, presence, signal) : {};
  // A page with no link is not waited for, and the runtime names whatever is missing.
  if (!web || presence.manifestUrl) await awaitObject(host, presence).catch(() => undefined);
  const inspected = await ask(host, 'inspect', { version: VERSION }, { ms: 3 * APP_TIMES.step });
  host.setConnected(false);
  const declared = manifest?.capabilities.map(({ name }) => name);
  findings.push(...inspected.findings, ...checkNames(declared, inspected.names));
  if (web) findings.push(...(await checkSources(web, inspected.scripts, signal)));

  const errors = findings.filter(({ level }) => level === 'error');
  const lines = [...errors, ...findings.filter(({ level }) => level !== 'error')].map(
    ({ level, text }) => `${level}: ${text.replace(/\s+/g, ' ')}`,
  );
  const text = lines.join('\n');
  const cut = text.length > APP_LIMITS.listCharacters ? '\n…' : '';
  const notes = [
    `ABP check: errors ${errors.length}, warnings ${lines.length - errors.length}. No capability was run.`,
  ];
  return { text: text.slice(0, APP_LIMITS.listCharacters).toWellFormed() + cut, notes, errors: errors.length };
}
