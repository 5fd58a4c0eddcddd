// What the scripts that run in every page share with the worker. It imports nothing, so that they stay small.

/** What a page tells the worker when the person types or clicks in it, and when they first edit a field. */
export const PERSON_ACTIVE = 'person-active';
export const PERSON_EDITED = 'person-edited';

/** Requests that report on the person and change nothing that they see. */
export const ANALYTICS = /analytics|telemetry|beacon|doubleclick|\/(collect|rum|envelope)\b/i;
