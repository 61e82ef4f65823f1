// Filters results by repository, tag, severity or kind, and suggests filter values.

import { foldText } from "./words.js";

/** @import { Filter } from "./candidates.js" */
/** @import { SearchIndex } from "./index.js" */
/** @import { ScoredMatch } from "./matches.js" */
/** @import { Line } from "./paste.js" */
/** @import { Facet, SearchOptions } from "./main.js" */

/** @type {Facet[]} */
const FACETS = ["repo", "tag", "severity", "kind"];
/** The shard limit for suggestions. Only a site with tens of thousands of tags reaches it. */
const MAX_SUGGESTION_SHARDS = 16;

/**
 * @param {SearchIndex} index
 * @param {SearchOptions} options
 * @returns {Promise<{ isAllowed: Filter, listAllowedDocs: () => number[] }>}
 *   `listAllowedDocs` returns an empty array if no filter is set.
 */
export async function createFilter(index, options) {
  const keys = toFilterKeys(options);
  if (keys.length === 0) return { isAllowed: () => true, listAllowedDocs: () => [] };
  const [variantMap, ...terms] = await Promise.all([
    index.loadVariantMap(undefined),
    ...keys.map((key) => index.text.get(key)),
  ]);
  /** @type {Filter} */
  const isAllowed = (doc) => terms.every((term) => term?.containsDoc(variantMap.get(doc) ?? doc));
  return { isAllowed, listAllowedDocs: () => [...(terms[0]?.docs ?? [])].filter(isAllowed) };
}

/**
 * Compares the results for one text with and without the filters. An error that the filters hide is
 * counted, and does not make its line an undocumented cause. Its duplicate in another repository
 * replaces it.
 * @param {{ matches: ScoredMatch[] }} filtered
 * @param {{ matches: ScoredMatch[], undocumentedLine?: Line }} unfiltered
 */
export function findHiddenErrors(filtered, unfiltered) {
  const visibleMatches = filtered.matches.filter(({ count }) => count);
  const hiddenMatches = unfiltered.matches.filter(
    ({ count, doc, spans }) =>
      count &&
      !visibleMatches.some(
        (visible) => visible.doc.id === doc.id || visible.spans[0]?.[0] === spans[0]?.[0],
      ),
  );
  return {
    hiddenIds: hiddenMatches.map(({ doc }) => doc.id),
    undocumentedLine: unfiltered.undocumentedLine,
  };
}

/**
 * Returns the dictionary key of each filter that is set in `options`.
 * @param {SearchOptions} options
 */
export function toFilterKeys(options) {
  return FACETS.flatMap((facet) =>
    options[facet] ? [`@${facet}:${foldText(options[facet].trim())}`] : [],
  );
}

/**
 * Returns the values of `facet` that contain `text`. Values in which `text` starts a word, like
 * `seatunnel` in `apache/seatunnel`, come first. Ties are ordered by frequency.
 * @param {SearchIndex} index
 * @param {Facet} facet
 * @param {string} text
 */
export async function suggestFilterValues(index, facet, text) {
  const [prefix, substring] = [`@${facet}:`, foldText(text.trim())];
  const groups = await Promise.all(
    [prefix + substring, prefix].map((start) =>
      index.text.findByPrefix(start, MAX_SUGGESTION_SHARDS),
    ),
  );
  const values = [...new Set(groups.flat())].flatMap(({ key, weight }) => {
    const value = key.slice(prefix.length);
    const offset = value.indexOf(substring);
    return offset < 0
      ? []
      : [{ value, weight, isInWord: /[a-z0-9]/.test(value[offset - 1] ?? "") }];
  });
  return values
    .sort((a, b) => Number(a.isInWord) - Number(b.isInWord) || a.weight - b.weight)
    .map(({ value }) => value);
}
