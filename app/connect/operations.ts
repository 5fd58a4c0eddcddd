import type { Access, connectOperations } from '../../shared/console/connect.ts';
import type { OperationHandlers } from '../../shared/operation.ts';
import { cliCommand } from '../control/command.ts';
import type { Services } from '../hub/services.ts';

export function connectHandlers(services: Services): OperationHandlers<typeof connectOperations> {
  const { agents, addresses, packageRoot, home } = services;
  function address(): Omit<Access, 'token'> {
    const [command, script] = cliCommand(packageRoot);
    return { url: addresses.mcpUrl, bridge: { command, args: [script, 'mcp'], home } };
  }
  return {
    connect_bridge: () => address().bridge,
    connect_plan: async (target) => (await import('./connect.ts')).planConnection(agents, address(), target),
    connect_apply: async (target) => (await import('./connect.ts')).applyConnection(agents, address(), target),
  };
}
