import { expect, test } from 'vitest';
import { classify } from '../../shared/consent/classifier/classify.ts';
import { FIRST_CORPUS, readExamples } from './classifier-corpus.ts';

test.each([...FIRST_CORPUS, 'second', 'third', 'fourth'])('the classifier keeps its targets on %s.txt', (name) => {
  const examples = readExamples(name);
  const gatedShare = (list) => list.filter(({ facts, flow }) => classify(facts, flow).gate).length / list.length;
  expect(gatedShare(examples.filter(({ expected }) => expected !== 'none'))).toBeGreaterThanOrEqual(0.95);
  expect(gatedShare(examples.filter(({ expected }) => expected === 'none'))).toBeLessThanOrEqual(0.05);
});
