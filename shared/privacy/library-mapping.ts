import { redactAddress } from './library-redaction.ts';

const withoutSlash = (url: string): string => url.replace(/\/(?=#\d+$|$)/, '');

/** Gives each distinct address its own redacted alias. Sorting first makes the result independent of tab order. */
export function aliasesFor(urls: Iterable<string>, redact: boolean): Map<string, string> {
  const uses = new Map<string, number>();
  return new Map(
    [...new Set(urls)].sort().map((url) => {
      const redacted = redactAddress(url, redact);
      const use = (uses.get(redacted) ?? 0) + 1;
      uses.set(redacted, use);
      return [url, use === 1 ? redacted : `${redacted}#${use}`];
    }),
  );
}

/** Finds what an alias stood for: exactly, then without a trailing slash, unless that could mean two things. */
export function mapBack<Real>(
  sent: Iterable<readonly [alias: string, real: Real]>,
): (alias: string) => Real | undefined {
  const exact = new Map(sent);
  const loose = Map.groupBy(exact, ([alias]) => withoutSlash(alias));
  return (alias) => {
    const near = loose.get(withoutSlash(alias));
    return exact.get(alias) ?? (near?.length === 1 ? near[0]?.[1] : undefined);
  };
}
