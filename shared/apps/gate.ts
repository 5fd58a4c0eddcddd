import { CATEGORIES, type Category, type Gate } from '../consent/categories.ts';
import { fold, foldMarkup } from '../consent/classifier/fold.ts';
import { riskIn, RISKS } from '../consent/classifier/lexicon.ts';
import type { AppTool } from './replies.ts';

const oneOf = (words: string): string => `(?:${words.replaceAll(' ', '|')})`;

const READING = oneOf(
  'get list search find read query quer count describe look lookup show view fetch retrieve check status ping echo inspect ' +
    'convert render export format parse validate preview thumbnail summari[sz]e translate calculate compute extract compare analy[sz]e transform',
);
/** These are verbs wherever they stand. */
const CHANGING = oneOf(
  'add creat delet remov eras destroy purg wip clear reset updat edit modif writ overwrit sav insert append renam mov send publish submit ' +
    'upload import invit buy pay checkout cancel approv grant revok enabl disabl toggl execut install subscrib unsubscrib',
);
/** These are nouns too, so they count only where a clause starts. */
const MAY_CHANGE = oneOf(
  'set put post order book place reserve purchase transfer share change store mark archive charge email message reply forward ' +
    'run start stop close open sign log apply confirm merge deploy drop refund',
);

const READS = new RegExp(`\\b${READING}(?:s|es|ies)?\\b`);
/** In a name these may be actions: `report_user`, `return_item`. */
const DESCRIBES_READING = /\b(?:return|report|turn)s?\b/;
const CHANGES = new RegExp(`\\b${CHANGING}(?:e|y|s|es|ies|t?ing)?\\b|\\b(?:check|turn)s? (?:in|out|on|off)\\b`);
const STARTS_CHANGING = new RegExp(`^${MAY_CHANGE}(?:s|es)?\\b`);
const CLAUSE_END = /[.;:!?,\n]|\b(?:and|then|also|but|will|it)\b/i;
/** ABP's `generate.thumbnail` and its like describe themselves so. */
const MAKES_A_COPY = /^(?:generate|produce|make|draw|give)s?\b/;

const CREDENTIALS = /\b(?:cookies?|tokens?|passwords?|secrets?|credentials?|api keys?|(?:local|session) storage)\b/;
const SCRIPT = /\b(?:eval|(?:run|exec|execute|evaluate|inject) (?:js|javascript|script|code))\b/;

function clausesOf(description: string): string[] {
  return description.split(CLAUSE_END).map(fold).filter(Boolean);
}

/** Whether the name, the description and the annotations all say that a tool only reads or converts. */
export function onlyReads({ name, description, claims }: AppTool): boolean {
  const named = foldMarkup(name);
  const clauses = clausesOf(description);
  const [first = ''] = clauses;
  return (
    (claims === undefined || claims === 'reads') &&
    READS.test(named) &&
    !CHANGES.test(named) &&
    !/\b(?:and|then|or)\b/.test(named) &&
    (READS.test(first) || DESCRIBES_READING.test(first) || MAKES_A_COPY.test(first)) &&
    !clauses.some((clause) => CHANGES.test(clause) || STARTS_CHANGING.test(clause))
  );
}

function riskOf(tool: AppTool): Category | undefined {
  const named = foldMarkup(tool.name);
  if (SCRIPT.test(named)) return 'script';
  const credentials = CREDENTIALS.test(named) && !/\bcount\b/.test(named) ? 'cookies' : undefined;
  if (onlyReads(tool)) return credentials;
  const lastSegment = foldMarkup(tool.name.split('.').at(-1) ?? '');
  // The lexicon knows the labels of buttons: "delete", where a description says "deletes".
  const commands = clausesOf(tool.description).map((clause) =>
    clause.replace(/^(?:\w+ly )?(\w+?)(?:(?<=[sc]h)es|(?<!s)s)\b/, '$1'),
  );
  const phrases = [named, lastSegment, named.split(' ').toReversed().join(' '), ...commands];
  const risk = RISKS.find((each) => phrases.some((phrase) => riskIn.commits(phrase, [each])));
  const checksOut = /^check ?out$/.test(lastSegment) ? 'purchase' : undefined;
  return risk ?? checksOut ?? credentials ?? (tool.claims === 'consequential' ? 'unknown' : undefined);
}

/** A tool that sounds like a gated action asks each time, as its button would. Any other asks once, unless it only reads. */
export function gateOf(tool: AppTool): Gate | undefined {
  const category = riskOf(tool);
  if (category) {
    const reason = `The app tool's name, description or annotations put it under "${CATEGORIES[category].label}".`;
    return { category, reason, subject: tool.name };
  }
  if (onlyReads(tool)) return undefined;
  const reason =
    'The agent has not used this app tool here before, and it may change things. Approving allows later uses too.';
  return { category: 'app', reason, subject: tool.name };
}

/** The page's words for the approval card. */
export function labelOf({ name, description }: AppTool): string {
  return description ? `${name}: ${description}` : name;
}
