import { globSync, readFileSync } from 'node:fs';
import { dirname, join, posix, relative, sep } from 'node:path';

/** For `go list -deps -f`: each package's folder, then its module's folder and name. Go's own have no module. */
export const GO_PACKAGE_FORMAT =
  '{{.Dir}}\t{{with .Module}}{{.Dir}}\t{{.Path}}@{{.Version}}{{else}}{{.Root}}\tgo{{end}}';

/** The licences and notices of the listed packages, which may stand in any folder from a package up to its module. */
export function goLicences(listing: string): string {
  const files = new Map<string, string>();
  for (const line of listing.trim().split('\n')) {
    const [start = '', root = '', module = ''] = line.split('\t');
    for (let folder = start; folder.startsWith(root); folder = dirname(folder)) {
      for (const name of globSync('{LICEN[CS]E,[Ll]icen[cs]e,COPYING,NOTICE,PATENTS}{,.md,.txt}', { cwd: folder }))
        files.set(posix.join(module, ...relative(root, folder).split(sep), name), join(folder, name));
    }
  }
  const sections = [...files].map(([title, path]) => `## ${title}\n\n${readFileSync(path, 'utf8').trim()}\n`);
  return ['# Licences of the Go code in the sidecar\n', ...sections.toSorted()].join('\n');
}
