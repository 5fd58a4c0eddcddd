import { Failure } from '../../../shared/failure.ts';
import { describe } from '../core/refs.ts';
import { queryAll } from '../core/tree.ts';

const ISO_DATE = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](.*))?$/;

/** The parts of a date or time field that is built from one spin button for each. */
export function segmentsOf(field: Element): Element[] {
  return field.role === 'spinbutton' ? [field] : queryAll('[role=spinbutton]:not(input)', field);
}

/** An ISO date goes into the parts in whatever order the locale puts them; their ranges tell them apart. */
function isoParts(segments: Element[], [, year = '', month = '', day = '', time = '']: RegExpExecArray): string[] {
  const date = segments.slice(0, 3).map((segment) => {
    const largest = Number(segment.ariaValueMax);
    return largest > 31 ? year : largest > 12 ? day : month;
  });
  return [...date, ...partsOf(time)];
}

function partsOf(text: string): string[] {
  return text.match(/\d+|\p{L}+/gu) ?? [];
}

/** What to type in each part. An empty text clears them all. */
export function segmentTexts(field: Element, text: string): [Element, string][] {
  const segments = segmentsOf(field);
  const iso = segments.length >= 3 ? ISO_DATE.exec(text) : null;
  const parts = iso ? isoParts(segments, iso) : partsOf(text);
  if (text && parts.length !== segments.length) {
    throw new Failure(
      'invalid_value',
      `${describe(field)} has ${segments.length} parts. Give a value for each, or an ISO date such as 2027-03-15.`,
    );
  }
  return segments.map((segment, index) => [segment, parts[index] ?? '']);
}

export function holdsSegments(field: Element, text: string): boolean {
  return segmentTexts(field, text).every(([segment, part]) =>
    /^\d+$/.test(part)
      ? Number(segment.ariaValueNow ?? segment.textContent) === Number(part)
      : segment.textContent.toLowerCase().includes(part.toLowerCase()),
  );
}
