/** What ABP forbids in a handler, as it looks in source code. */
const FORBIDDEN: Record<string, RegExp> = {
  'alert()': /(?<![\w$.]|function )(?:window\.)?alert\s*\(/,
  'confirm()': /(?<![\w$.]|function )(?:window\.)?confirm\s*\(/,
  'prompt()': /(?<![\w$.]|function )(?:window\.)?prompt\s*\(/,
  'window.open()': /\bwindow\.open\s*\(/,
  'a scripted download': /\.download\s*=[^=]|setAttribute\(\s*['"`]download['"`]|\bchrome\.downloads\.download\b/,
  'blob navigation': /\blocation(?:\.href\s*=|\s*=|\.assign\(|\.replace\()\s*URL\.createObjectURL/,
  'the clipboard': /\bnavigator\.clipboard\b|execCommand\(\s*['"`](?:copy|cut|paste)/,
  'a share sheet': /\bnavigator\.share\s*\(/,
  'a file picker': /\bshow(?:OpenFile|SaveFile|Directory)Picker\s*\(/,
  'a system notification': /\bnew Notification\s*\(|\bshowNotification\s*\(|\bchrome\.notifications\.create\b/,
  'an extension popup': /\baction\.openPopup\s*\(/,
};

const MAX_LINES = 5;

/** Each forbidden pattern in a source text, with the first lines that hold it. Comment lines do not count. */
export function forbiddenIn(source: string): { pattern: string; lines: number[] }[] {
  const lines = source.split('\n').map((line) => (/^\s*(?:\/\/|\/?\*)/.test(line) ? '' : line));
  return Object.entries(FORBIDDEN).flatMap(([pattern, regExp]) => {
    const found = lines.flatMap((line, index) => (regExp.test(line) ? [index + 1] : []));
    return found.length > 0 ? [{ pattern, lines: found.slice(0, MAX_LINES) }] : [];
  });
}

/** Whether a client that reads only the start of the raw HTML finds the manifest's link. */
export function linksManifestInHead(html: string): boolean {
  const [head = ''] = html.slice(0, 50_000).split(/<\/head\s*>/i, 1);
  const links = head.match(/<link\b[^<>]*>/gi) ?? [];
  return links.some((link) => /\brel\s*=\s*["']?[\w -]{0,100}\babp-manifest\b/i.test(link) && /\bhref\s*=/i.test(link));
}
