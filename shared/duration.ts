const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
] as const;

/** A rough length of time for people and models, such as `3 min`. */
export function roughly(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, length]) => milliseconds >= 2 * length) ?? ['s', 1000];
  return `${Math.max(0, Math.round(milliseconds / size))} ${unit}`;
}
