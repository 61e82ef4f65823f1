// Computes the verdict for a query. The search box and `faultbook lookup` only display it.

import { isConfident } from "./confidence.js";
import { extractExcerpt, toHit } from "./hits.js";

/** @import { Hit } from "./hits.js" */
/** @import { Doc, SearchIndex } from "./index.js" */
/** @import { SearchOptions } from "./main.js" */
/** @import { Line } from "./paste.js" */
/** @import { ScoredMatch } from "./matches.js" */

/**
 * - `confident`: the first hit is the error, and a bot may post it automatically.
 * - `likely`: the first hit is probably the error.
 * - `undocumented-cause`: the first hit is in the text, but only wraps an error that has no page.
 * - `uncertain`: the hits are only fuzzy matches of a paste.
 * - `results`: a result list for keywords, a filter or a shared code.
 * - `none`: there are no hits.
 * @typedef {"confident" | "likely" | "undocumented-cause" | "uncertain" | "results" | "none"} Verdict
 */
/**
 * @typedef {object} Answer
 * @property {Verdict} verdict
 * @property {Hit[]} hits The hits selected by `offset` and `limit`, in ranking order.
 * @property {number} total The total number of hits.
 * @property {number} found The number of hits that are errors in the text. They are ranked first.
 * @property {number} [hidden] The number of errors in the text that the filters exclude, if any.
 * @property {string} undocumentedCause The line of the deepest cause, if it has no page.
 */

/**
 * All results of a query in ranking order. `remainingDocs` are loaded only when requested.
 * @typedef {object} Ranking
 * @property {ScoredMatch[]} matches
 * @property {number[]} [remainingDocs] The numbers of the documents ranked after `matches`.
 * @property {(doc: Doc) => ScoredMatch} [createMatch] Creates the match for one of `remainingDocs`.
 * @property {boolean} isKeywordQuery
 * @property {Line} [undocumentedLine]
 * @property {string[]} [hiddenIds] The errors in the text that the filters exclude.
 */

const DEFAULT_LIMIT = 10;

/**
 * @param {SearchIndex} index
 * @param {Ranking} ranking
 * @param {SearchOptions} options
 * @returns {Promise<Answer>}
 */
export async function toAnswer(index, ranking, { offset = 0, limit = DEFAULT_LIMIT, explain }) {
  const { matches, remainingDocs = [], createMatch } = ranking;
  const [from, to] = [offset, offset + limit].map((position) => Math.max(0, position));
  const requestedDocs = remainingDocs.slice(
    Math.max(0, from - matches.length),
    Math.max(0, to - matches.length),
  );
  const requestedMatches = [
    ...matches.slice(from, to),
    ...(createMatch ? (await index.loadDocs(requestedDocs)).map(createMatch) : []),
  ];
  const total = matches.length + remainingDocs.length;
  return {
    verdict: total === 0 ? "none" : computeVerdict(ranking),
    hits: requestedMatches.map((scoredMatch) => toHit(scoredMatch, explain)),
    total,
    found: matches.filter((scoredMatch) => scoredMatch.count).length,
    ...(ranking.hiddenIds?.length ? { hidden: new Set(ranking.hiddenIds).size } : {}),
    undocumentedCause: ranking.undocumentedLine
      ? extractExcerpt(ranking.undocumentedLine.text.trim(), 0)
      : "",
  };
}

/**
 * @param {Ranking} ranking
 * @returns {Verdict}
 */
function computeVerdict({ matches: [first], isKeywordQuery, undocumentedLine }) {
  if (!first?.count) return isKeywordQuery ? "results" : "uncertain";
  if (undocumentedLine) return "undocumented-cause";
  return isConfident(first) ? "confident" : "likely";
}
