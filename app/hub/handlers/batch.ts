import { parseArguments } from '../../../shared/commands/arguments.ts';
import { commandNamed, isCommandName, type CommandName, type InputOf } from '../../../shared/commands/catalogue.ts';
import { isAction } from '../../../shared/commands/define.ts';
import type { BatchStep } from '../../../shared/commands/outcome.ts';
import { Failure, messageOf } from '../../../shared/failure.ts';
import type { HubHandlers } from '../dispatch/hub-jobs.ts';

type Step = InputOf<'browser_batch'>['steps'][number];
type StepOutput = { url?: string; dialog?: object; question?: string; stillBusy?: boolean };

/** Every step is checked before the first runs, so that a typo in the last leaves nothing half done. */
function planStep({ tool, ...parameters }: Step, index: number, tab: string): { name: CommandName; input: object } {
  const name = isCommandName(tool) ? tool : `browser_${tool}`;
  const refuse = (why: string): Failure => new Failure('invalid_arguments', `Nothing ran. Step ${index + 1}: ${why}`);
  if (!isCommandName(name) || commandNamed(name).group === 'internal')
    throw refuse(`there is no tool named ${JSON.stringify(tool)}.`);
  if (commandNamed(name).touches !== 'tab' || name === 'browser_batch')
    throw refuse(`${name} cannot be a step. Call it by itself.`);
  if ((parameters.tab ?? tab) !== tab) throw refuse('a batch works on one tab. Send another batch for the other.');
  try {
    return { name, input: parseArguments(name, { ...parameters, tab }) };
  } catch (error) {
    throw refuse(messageOf(error));
  }
}

/** An action on a page that is still working would go by what is about to change. */
function blocks({ question, dialog, stillBusy }: StepOutput, next: CommandName | undefined): boolean {
  if (question !== undefined || (dialog && next !== 'browser_handle_dialog')) return true;
  return stillBusy === true && next !== undefined && isAction(commandNamed(next));
}

export const batchHandlers: HubHandlers<'browser_batch'> = {
  async browser_batch({ tab, steps }, job) {
    const planned = steps.map((step, index) => planStep(step, index, tab));
    const started: BatchStep[] = [];
    for (const [index, { name, input }] of planned.entries()) {
      job.progress({ progress: index, total: planned.length, message: name });
      const outcome = await job.dispatch(name, input, { step: String(index), notAfter: job.expiresAt });
      const output: StepOutput = outcome.status === 'done' ? (outcome.output as StepOutput) : {};
      started.push({ url: output.url, outcome });
      if (outcome.status !== 'done' || blocks(output, planned[index + 1]?.name)) break;
    }
    return { total: planned.length, steps: started };
  },
};
