import { APP_LIMITS } from '../../../shared/apps/limits.ts';
import { TOOL_NAME } from '../../../shared/apps/names.ts';
import type { Presence } from '../../../shared/apps/replies.ts';
import type { Op, Reply, Requests } from '../../../shared/apps/runtime.ts';
import {
  abpTools,
  connect,
  connectedApp,
  disconnect,
  hasMethod,
  inDetail,
  REQUIRED_METHODS,
  sessionState,
} from './abp.ts';
import { Call, callNamed, runningCalls } from './calls.ts';
import { manifestUrl } from './discovery.ts';
import { putChunk, withFiles } from './inputs.ts';
import { inspect } from './inspect.ts';
import { takeNotifications } from './notifications.ts';
import type { Result } from './result.ts';
import { validate, type Tool } from './tool.ts';
import { Problem, wordsOf } from './values.ts';
import { webMcpTools } from './webmcp.ts';

/** By name, each tool as the client last saw and gated it. That one runs, whatever the page registers meanwhile. */
const prepared = new Map<string, Tool>();

function presence(): Presence {
  return {
    title: wordsOf(document.title, 300),
    manifestUrl: manifestUrl()?.slice(0, 8000),
    ready: REQUIRED_METHODS.every(hasMethod),
    session: sessionState(),
  };
}

/** Where both protocols have a name, ABP's tool counts. An app need not announce a change, so a miss asks it again. */
async function find(name: string): Promise<Tool | undefined> {
  const among = (tools: Tool[]): Tool | undefined => tools.find(({ about }) => about.name === name);
  const known = among(await abpTools(false));
  return known?.about.available ? known : (among(await abpTools(true)) ?? among(await webMcpTools()));
}

function resultOf(id: string): Result {
  const call = callNamed(id);
  if (!call.result) throw new Problem('no_such_call');
  call.keep();
  return call.result;
}

export const OPS: { [Name in Op]: (input: Requests[Name]) => Reply<Name> | Promise<Reply<Name>> } = {
  discover: presence,
  connect: ({ declared, version }) => connect(declared, version),
  async disconnect({ reason }) {
    for (const call of runningCalls()) void call.cancel(reason, true);
    return { wasConnected: await disconnect(reason) };
  },
  async list({ name }) {
    const all = [...(await abpTools(true)), ...(await webMcpTools())];
    const byName = Map.groupBy(
      all.filter(({ about }) => TOOL_NAME.test(about.name)),
      ({ about }) => about.name,
    );
    const usable = [...byName.values()].flatMap((tools) => tools.slice(0, 1)).slice(0, APP_LIMITS.tools);
    const [one] = (name !== undefined && byName.get(name)) || [];
    if (name !== undefined && !one && all.length > 0) throw new Problem('unknown_tool');
    return {
      app: connectedApp(),
      tools: one ? [await inDetail(one)] : usable.map(({ about }) => about),
      leftOut: one ? 0 : all.length - usable.length,
      notifications: takeNotifications(),
    };
  },
  async prepare({ name, input }) {
    const tool = await find(name);
    if (!tool) return presence();
    if (!tool.about.available) throw new Problem('tool_unavailable', (await inDetail(tool)).remarks);
    const unchecked = input !== undefined && !validate(tool.schema, input, 'invalid_input');
    prepared.set(name, tool);
    return { ...presence(), tool: { ...tool.about, inputSchema: undefined, outputSchema: undefined }, unchecked };
  },
  put({ call, index, data }) {
    putChunk(call, index, data);
    return null;
  },
  async start({ call, name, input, files, timeout, startBy, delay }) {
    // A page that was frozen or blocked gets its requests late.
    if (Date.now() > startBy) throw new Problem('expired');
    const tool = prepared.get(name);
    if (!tool) throw new Problem('unknown_tool');
    const whole = await withFiles(call, input, files);
    if (files.length > 0) validate(tool.schema, whole, 'invalid_input');
    return new Call(call, tool, whole, timeout, delay).next();
  },
  next: ({ call }) => callNamed(call).next(),
  async answer({ call: id, value, files }) {
    const whole = await withFiles(id, value, files);
    const call = callNamed(id);
    const { parkedAt } = call;
    if (!parkedAt) throw new Problem(call.questions[0]?.destructive ? 'person_only' : 'no_question');
    const tooLate = !call.questions.includes(parkedAt);
    if (!tooLate) parkedAt.answer(whole);
    call.parkedAt = undefined;
    return { name: call.tool.about.name, timeout: call.timeout, tooLate };
  },
  confirm({ call, message, confirmed }) {
    const [question] = callNamed(call).questions;
    if (question?.delivered && question.destructive && question.text === message) question.answer(confirmed);
    return null;
  },
  async cancel({ call, reason, abandon }) {
    const asked = runningCalls().filter(({ id }) => call === undefined || id === call);
    const agreed = await Promise.all(asked.map((each) => each.cancel(reason, abandon)));
    return { asked: asked.length, confirmed: agreed.filter(Boolean).length };
  },
  fetch: async ({ call, index }) => ({ size: await resultOf(call).fetch(index) }),
  read: ({ call, index, offset }) => resultOf(call).read(index, offset),
  render: ({ call, placed }) => resultOf(call).render(placed),
  release({ call }) {
    callNamed(call).release();
    return null;
  },
  inspect: ({ version }) => inspect(version),
};
