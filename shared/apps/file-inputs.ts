/** `{"$file": PATH}` in an input stands for that file. `as` gives a plain string in place of ABP's BinaryData. */
export interface FileInput {
  $file: string;
  as?: unknown;
}

function isFileInput(value: object): value is FileInput {
  return '$file' in value && typeof value.$file === 'string';
}

/** A copy of an input with each file replaced. Both ends number the files in this order. */
export function replaceFiles(value: unknown, replace: (file: FileInput) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => replaceFiles(item, replace));
  if (isFileInput(value)) return replace(value);
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, replaceFiles(field, replace)]));
}

export function filesIn(input: unknown): string[] {
  const paths: string[] = [];
  replaceFiles(input, ({ $file }) => paths.push($file));
  return paths;
}
