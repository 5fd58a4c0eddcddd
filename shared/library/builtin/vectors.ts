import type { Described } from './terms.ts';

/** Feature to weight. */
export type Vector = Map<string, number>;

const WEIGHTS = { title: 1, address: 1.2, place: 0.6, site: 0.8, chapter: 2.5, link: 1.5 };
/** A feature that no other page has still says that this page is about something else, but only weakly. */
const UNSHARED = 0.4;
const MIN_PAGES_FOR_BOILERPLATE = 8;

/** `links` name what ties a tab to others, such as its opener. */
export function featuresOf(
  { site, isGeneral, title, address, places, chapter }: Described,
  links: string[] = [],
): Vector {
  const features: Vector = new Map(isGeneral ? [] : [[`site ${site}`, WEIGHTS.site]]);
  for (const { stem } of address) features.set(stem, WEIGHTS.address);
  for (const { stem } of title) features.set(stem, WEIGHTS.title);
  for (const place of places) features.set(`place ${place}`, WEIGHTS.place);
  for (const link of links) features.set(`link ${link}`, WEIGHTS.link);
  if (chapter) features.set(`chapter ${site} ${chapter}`, WEIGHTS.chapter);
  return features;
}

/**
 * Drops what only repeats the site: a suffix on all of its titles, a prefix on all of its addresses. Left in, these
 * add up until every site is one folder. A word that other sites use too is a subject, and stays.
 */
export function dropBoilerplate(pages: { site: string; features: Vector }[]): void {
  const everywhere = usesOf(pages.map(({ features }) => features));
  for (const own of Map.groupBy(pages, (page) => page.site).values()) {
    if (own.length < MIN_PAGES_FOR_BOILERPLATE) continue;
    for (const [feature, uses] of usesOf(own.map(({ features }) => features))) {
      const isBoilerplate = uses >= own.length * 0.85 && uses >= (everywhere.get(feature) ?? 0) * 0.85;
      if (isBoilerplate && !/^(?:site|link|chapter) /.test(feature))
        for (const { features } of own) features.delete(feature);
    }
  }
}

export function usesOf(sets: { keys(): Iterable<string> }[]): Map<string, number> {
  const uses = new Map<string, number>();
  for (const set of sets) for (const key of set.keys()) uses.set(key, (uses.get(key) ?? 0) + 1);
  return uses;
}

export function normalised(vector: Vector): Vector {
  const length = Math.sqrt(vector.values().reduce((sum, weight) => sum + weight * weight, 0)) || 1;
  for (const [feature, weight] of vector) vector.set(feature, weight / length);
  return vector;
}

export function sumOf(vectors: Vector[]): Vector {
  const sum: Vector = new Map();
  for (const vector of vectors)
    for (const [feature, weight] of vector) sum.set(feature, (sum.get(feature) ?? 0) + weight);
  return sum;
}

/** Weights each feature by its rarity, and gives each vector length one. */
export function weighted(vectors: Vector[]): Vector[] {
  const uses = usesOf(vectors);
  return vectors.map((vector) => {
    const result: Vector = new Map();
    for (const [feature, weight] of vector) {
      const used = uses.get(feature) ?? 1;
      // The constant keeps a feature meaningful in a handful of tabs that all share it.
      result.set(feature, weight * Math.log((vectors.length + 5) / used) * (used === 1 ? UNSHARED : 1));
    }
    return normalised(result);
  });
}

/** Compares a vector with all of `vectors` at once, by way of the features that they share. */
export function comparer(vectors: Vector[]): (vector: Vector, into: Float32Array) => void {
  const holders = new Map<string, { indexes: number[]; weights: number[] }>();
  for (const [index, vector] of vectors.entries()) {
    for (const [feature, weight] of vector) {
      const held = holders.get(feature) ?? { indexes: [], weights: [] };
      held.indexes.push(index);
      held.weights.push(weight);
      holders.set(feature, held);
    }
  }
  return (vector, into) => {
    for (const [feature, weight] of vector) {
      const { indexes = [], weights = [] } = holders.get(feature) ?? {};
      for (let at = 0; at < indexes.length; at++)
        (into[indexes[at] as number] as number) += weight * (weights[at] as number);
    }
  };
}
