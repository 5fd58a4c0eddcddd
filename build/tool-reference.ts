// Writes docs/tools.md from the command catalogue. With --check it only fails when the page has drifted.
import { readFileSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { INSTRUCTIONS, TOOL_NAMES } from '../app/agents/tools.ts';
import { verbOf } from '../app/cli/tools.ts';
import { commandNamed, type CommandName } from '../shared/commands/catalogue.ts';
import { TOOL_GROUPS } from '../shared/commands/define.ts';
import { inRoot } from './paths.ts';

type Schema = z.core.JSONSchema.JSONSchema;

const EFFECTS = { read: 'Reads', write: 'Changes something', ask: 'Always asks the person' };

function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map((value) => `\`${String(value)}\``).join(', ');
  if (schema.const !== undefined) return `\`${String(schema.const)}\``;
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' or ');
  if (schema.type === 'array') return `list of ${typeOf(schema.items as Schema)}`;
  if (!schema.properties) return String(schema.type ?? 'any');
  return `\`{${Object.keys(schema.properties).join(', ')}${schema.additionalProperties ? ', …' : ''}}\``;
}

function sectionOf(name: CommandName): string {
  const { description, input, effect, capability } = commandNamed(name);
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input' });
  const rows = Object.entries(properties as Record<string, Schema>).map(([key, schema]) => {
    const limit = schema.maxItems ?? schema.maxLength ?? schema.maximum;
    const notes = [schema.description, limit && limit < Number.MAX_SAFE_INTEGER && `at most ${limit}`].filter(Boolean);
    return `| \`${key}\` | ${typeOf(schema)} | ${required.includes(key) ? 'yes' : ''} | ${notes.join('; ')} |`;
  });
  const facts = [
    `${EFFECTS[effect]}.`,
    capability && `Needs the browser's \`${capability}\` API.`,
    `CLI: \`pillion ${verbOf(name)}\`.`,
  ];
  const table =
    rows.length > 0 ? ['| Parameter | Type | Required | Notes |', '| --- | --- | --- | --- |', ...rows].join('\n') : '';
  return [`### ${name}`, description.replaceAll('<', '&lt;'), facts.filter(Boolean).join(' '), table]
    .filter(Boolean)
    .join('\n\n');
}

const groups = Object.entries({ core: 'Core', ...TOOL_GROUPS }).flatMap(([group, title]) => {
  const names = TOOL_NAMES.filter((name) => commandNamed(name).group === group);
  return names.length > 0
    ? [`## ${title}${group === 'core' ? '' : ` (group \`${group}\`)`}`, ...names.map(sectionOf)]
    : [];
});
const page = `${[
  '# Tools',
  'Generated from `shared/commands` by `npm run docs:tools`. Every group but the core can be switched off for an agent.',
  'The server gives each model these instructions:',
  `\`\`\`text\n${INSTRUCTIONS}\n\`\`\``,
  "`ref` and `selector` are accepted for `target`, and Playwright's `element` is ignored. A number, boolean or list may come as a string, and a list of one as its value. [Agents](agents.md) explains handles, tickets and errors.",
  ...groups,
].join('\n\n')}\n`;

const path = inRoot('docs/tools.md');
if (!process.argv.includes('--check')) writeFileSync(path, page);
else if (readFileSync(path, 'utf8') !== page) {
  console.error('docs/tools.md does not match the command catalogue. Run "npm run docs:tools".');
  process.exit(1);
}
