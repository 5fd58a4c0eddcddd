export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

const UNITS = [
  ['d', 24 * HOUR],
  ['h', HOUR],
  ['min', MINUTE],
] as const;

/** A rough length of time for people and models, such as `3 min`. */
export function roughly(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, length]) => milliseconds >= 2 * length) ?? ['s', 1000];
  return `${Math.max(0, Math.round(milliseconds / size))} ${unit}`;
}
