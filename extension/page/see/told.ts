const lines = new WeakMap<Node, string>();
let overwritten: [Node, string | undefined][] | undefined;

/** The line that starts at this node, as an agent has been shown it. Only these are ever reported as gone. */
export function toldOf(node: Node): string | undefined {
  return lines.get(node);
}

export function noteTold(node: Node, line: string | undefined): void {
  overwritten?.push([node, lines.get(node)]);
  if (line === undefined) lines.delete(node);
  else lines.set(node, line);
}

/** Writes a text that the agent may never get. `retract` then forgets that it was told. */
export function draft(write: () => string): { text: string; retract: () => void } {
  const before: typeof overwritten = (overwritten = []);
  try {
    return { text: write(), retract: () => before.reverse().forEach(([node, line]) => noteTold(node, line)) };
  } finally {
    overwritten = undefined;
  }
}
