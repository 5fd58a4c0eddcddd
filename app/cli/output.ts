import { plain } from '../../shared/console/plain.ts';

export interface JsonOption {
  json?: boolean;
}

export const JSON_OPTION = ['--json', 'print JSON'] as const;

/** A page's words must not reach the terminal as escape sequences. */
export function printLines(lines: string[]): void {
  console.log(plain(lines.join('\n')));
}

export function print({ json }: JsonOption, value: unknown, lines: string[]): void {
  if (json) console.log(JSON.stringify(value));
  else printLines(lines);
}
