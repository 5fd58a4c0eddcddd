import { comparer, type Vector } from './vectors.ts';

/**
 * Average-link clustering by the nearest-neighbour chain, which takes quadratic time where the plain way takes cubic.
 * Groups merge while their members are, on average, at least `threshold` alike. Returns indexes into `vectors`.
 */
export function clustersOf(vectors: Vector[], threshold: number): number[][] {
  const compare = comparer(vectors);
  const likeness = vectors.map((vector) => {
    const row = new Float32Array(vectors.length);
    compare(vector, row);
    return row;
  });
  const rowOf = (index: number): Float32Array => likeness[index] as Float32Array;
  const open = new Map(vectors.map((_, index) => [index, [index]]));
  const finished: number[][] = [];
  const chain: number[] = [];

  while (open.size > 0) {
    if (chain.length === 0) chain.push(open.keys().next().value as number);
    const top = chain.at(-1) as number;
    const previous = chain.at(-2);
    const row = rowOf(top);
    // On a tie the chain turns back, or it could run in a circle.
    let nearest = previous;
    let best = previous === undefined ? threshold : (row[previous] as number);
    for (const other of open.keys()) {
      if (other === top || (row[other] as number) <= best) continue;
      nearest = other;
      best = row[other] as number;
    }
    if (nearest !== undefined && nearest !== previous && !chain.includes(nearest)) {
      chain.push(nearest);
      continue;
    }
    const members = open.get(top) as number[];
    open.delete(top);
    chain.length = 0;
    if (nearest === undefined) {
      finished.push(members);
      continue;
    }
    const joined = open.get(nearest) as number[];
    const share = members.length / (members.length + joined.length);
    const merged = rowOf(nearest);
    for (const other of open.keys()) {
      merged[other] = rowOf(other)[nearest] = share * (row[other] as number) + (1 - share) * (merged[other] as number);
    }
    joined.push(...members);
  }
  return finished.map((members) => members.sort((a, b) => a - b));
}
