let memory: Map<unknown, unknown> | undefined;

/** Runs code that only reads the page. The page cannot change meanwhile, so answers may be reused until it returns. */
export function inOnePass<Result>(read: () => Result): Result {
  if (memory) return read();
  memory = new Map();
  try {
    return read();
  } finally {
    memory = undefined;
  }
}

/** Computes a value once in each pass, and every time outside one. */
export function oncePerPass<Value>(compute: () => Value): () => Value {
  return () => {
    const known = memory?.get(compute) as Value | undefined;
    if (known !== undefined) return known;
    const value = compute();
    memory?.set(compute, value);
    return value;
  };
}
