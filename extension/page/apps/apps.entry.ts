// Runs in the page's own world, where `window.abp` is, and only once an agent asks for the page's tools.
import { RUNTIME_GLOBAL, type Op, type Runtime } from '../../../shared/apps/runtime.ts';
import { OPS } from './ops.ts';
import { problemOf } from './values.ts';

const runtime: Runtime = async (request) => {
  const { op, input } = JSON.parse(request) as { op: Op; input: never };
  try {
    return JSON.stringify({ output: await OPS[op](input) });
  } catch (error) {
    return JSON.stringify({ problem: problemOf(error) });
  }
};

if (!(RUNTIME_GLOBAL in window)) Object.defineProperty(window, RUNTIME_GLOBAL, { value: runtime });
