// Other people's code is shipped with its licence texts, in a `licences` folder beside whatever holds it.
import { globSync, readFileSync } from 'node:fs';
import type { Plugin } from 'vite';

/** What Vite cannot find: a font, a library inside another, and a package that ships no text. Paths are from the root. */
const MISSED = [
  { name: 'inter', sign: /\binter-.*\.woff2$/, texts: 'node_modules/@fontsource-variable/inter/LICENSE' },
  { name: 'pdfjs', sign: /node_modules\/unpdf\//, texts: 'node_modules/unpdf/dist/licenses/*' },
  { name: 'cfworker-json-schema', sign: /@cfworker\/json-schema\//, texts: 'build/notices/cfworker-json-schema.txt' },
];

/** Has Vite write `licences/NAME.md` for one bundle, and adds the texts that it would miss. */
export function licences(bundleName: string): Plugin {
  return {
    name: 'pillion:licences',
    config: () => ({ build: { license: { fileName: `licences/${bundleName}.md` } } }),
    generateBundle(_options, bundle) {
      const contents = Object.values(bundle).flatMap((file) =>
        file.type === 'chunk' ? file.moduleIds : file.fileName,
      );
      for (const { name, sign, texts } of MISSED) {
        if (!contents.some((path) => sign.test(path))) continue;
        const files = globSync(texts).toSorted();
        if (files.length === 0) this.error(`The licence of ${name} is not at ${texts}.`);
        const source = files.map((file) => readFileSync(file, 'utf8')).join('\n\n');
        this.emitFile({ type: 'asset', fileName: `licences/${name}.txt`, source });
      }
    },
  };
}
