import { join } from 'node:path';

export function iconPath(name: string): string {
  return join(import.meta.dirname, 'icons', `${name}.png`);
}
