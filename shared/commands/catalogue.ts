import type { z } from 'zod';
import { actingCommands } from './acting.ts';
import { appCommands } from './apps.ts';
import { archiveCommands } from './archive.ts';
import { dataCommands } from './data.ts';
import type { Command } from './define.ts';
import { libraryCommands } from './library.ts';
import { seeingCommands } from './seeing.ts';
import { sessionCommands } from './session.ts';
import { tabCommands } from './tabs.ts';

/** Every command. Handler tables, MCP tools, CLI verbs and docs/tools.md all derive from this value. */
export const CATALOGUE = {
  ...sessionCommands,
  ...tabCommands,
  ...seeingCommands,
  ...actingCommands,
  ...dataCommands,
  ...archiveCommands,
  ...appCommands,
  ...libraryCommands,
};

type Catalogue = typeof CATALOGUE;
type RunsOn<Place> = { [Name in CommandName]: Catalogue[Name]['runs'] extends Place ? Name : never }[CommandName];

export type CommandName = keyof Catalogue;
export type DeviceCommandName = RunsOn<'device'>;
export type HubCommandName = RunsOn<'hub'>;
export type InputOf<Name extends CommandName> = z.output<Catalogue[Name]['input']>;
export type OutputOf<Name extends CommandName> = z.output<Catalogue[Name]['output']>;

export const COMMAND_NAMES = Object.keys(CATALOGUE) as CommandName[];

export function isCommandName(name: string): name is CommandName {
  return Object.hasOwn(CATALOGUE, name);
}

/** A command with its particular types forgotten, for code that treats all commands alike. */
export function commandNamed(name: CommandName): Command {
  return CATALOGUE[name];
}

export function revisionOf(name: CommandName): number {
  return commandNamed(name).revision ?? 1;
}
