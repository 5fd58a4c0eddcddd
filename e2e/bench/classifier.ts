// Scores the classifier: node e2e/bench/classifier.ts [--mistakes] [SET...]
import { parseArgs } from 'node:util';
import { classify } from '../../shared/consent/classifier/classify.ts';
import { sha256Hex } from '../../shared/consent/digest.ts';
import { FIRST_CORPUS, readExamples, type Example } from './classifier-corpus.ts';

const corpus = FIRST_CORPUS.flatMap(readExamples);
const isHeldOut = ({ line }: Example) => parseInt(sha256Hex(line).slice(0, 8), 16) % 3 === 0;
const sets: Record<string, Example[]> = {
  tuning: corpus.filter((example) => !isHeldOut(example)),
  'held-out': corpus.filter(isHeldOut),
  second: readExamples('second'),
  third: readExamples('third'),
  fourth: readExamples('fourth'),
};

const { values, positionals } = parseArgs({ options: { mistakes: { type: 'boolean' } }, allowPositionals: true });
const share = (part: unknown[], whole: unknown[]) =>
  `${part.length}/${whole.length} (${((100 * part.length) / whole.length).toFixed(1)}%)`;

for (const name of positionals.length > 0 ? positionals : Object.keys(sets)) {
  const results = sets[name]!.map((example) => ({ ...example, gate: classify(example.facts, example.flow).gate }));
  const risky = results.filter(({ expected }) => expected !== 'none');
  const harmless = results.filter(({ expected }) => expected === 'none');
  const caught = risky.filter(({ gate }) => gate);
  const needless = harmless.filter(({ gate }) => gate);
  const exact = caught.filter(({ gate, expected }) => gate?.category === expected);
  console.log(
    `${name}: risky gated ${share(caught, risky)}, harmless gated ${share(needless, harmless)}, right category ${share(exact, caught)}`,
  );
  for (const { line, expected, gate } of values.mistakes ? results : []) {
    if ((gate?.category ?? 'none') !== expected) console.log(`  got ${gate?.category ?? 'none'}: ${line}`);
  }
}

const times = Array.from({ length: 20 }, () => corpus)
  .flat()
  .map(({ facts, flow }) => {
    const start = performance.now();
    classify(facts, flow);
    return performance.now() - start;
  })
  .sort((a, b) => a - b);
const at = (quantile: number) => times[Math.floor(times.length * quantile)]!.toFixed(3);
console.log(`one decision: median ${at(0.5)} ms, 99th percentile ${at(0.99)} ms`);
