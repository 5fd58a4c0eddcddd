import { z } from 'zod';
import { Failure } from '../../shared/failure.ts';

const day = z.iso.date();

/** `Date.parse` alone would read a day in UTC and a time as local, and February 31st as a day in March. */
function momentOf(typed: string, timeOfDay: string): number {
  const [, date = '', time = timeOfDay] = /^(\S{10})(?:[T ](.+))?$/.exec(typed.trim()) ?? [];
  const moment = Date.parse(`${date}T${time}`);
  if (day.safeParse(date).success && !Number.isNaN(moment)) return moment;
  throw new Failure('invalid_arguments', `"${typed}" is not a date. Write it as 2027-01-31 or 2027-01-31T14:00.`);
}

export const firstMomentOf = (typed: string): number => momentOf(typed, '00:00');
export const lastMomentOf = (typed: string): number => momentOf(typed, '23:59:59.999');

/** As `2027-01-31 14:00:00`, which is how Sweden writes it. */
export const localTime = (moment: number): string => new Date(moment).toLocaleString('sv-SE');
