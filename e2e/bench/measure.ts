import { readFileSync } from 'node:fs';

export function quantile(samples: number[], fraction: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))] ?? Number.NaN;
}

export const median = (samples: number[]) => quantile(samples, 0.5);
export const round = (value: number) => Number(value.toPrecision(3));

export async function timed(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** The median of `runs` runs, in milliseconds, after one to warm up. */
export async function medianMs(work: (run: number) => unknown, runs = 15): Promise<number> {
  const samples = [];
  for (let run = 0; run <= runs; run++) samples.push(await timed(() => work(run)));
  return round(median(samples.slice(1)));
}

export function residentMb(pid: number): number {
  return Math.round(Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024);
}

/** User and system time, in Linux's ticks of 10 ms. */
export function cpuMs(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ');
  return (Number(fields[11]) + Number(fields[12])) * 10;
}
