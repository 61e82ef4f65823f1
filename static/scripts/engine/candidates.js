// Selects the documents that can match a line window, using only the postings.
//
// A paste is mostly unrelated text, so a document is scored by the coverage of its own message and
// not of the paste. These constants only trade download size against recall.

import { SCORE } from "./weights.js";

/** @import { Term } from "./dictionary.js" */
/** @import { SearchIndex } from "./index.js" */
/** @import { LineWindow } from "./line-windows.js" */

/**
 * @typedef {object} Candidate
 * @property {number} doc
 * @property {LineWindow} lineWindow
 * @property {number} score An estimate of the match score.
 * @property {number} coverage The fraction of the message's IDF that occurs in the window.
 * @property {number} adjacent The number of matched words that another matched word directly
 *   follows.
 * @property {Set<Term>} matchedTerms
 */
/** @typedef {(doc: number) => boolean} Filter */

/** The number of documents scored per paste, and at least per window. */
const SHORTLIST_SIZE = { total: 400, min: 10 };
/** The weight multiplier for a word that is not adjacent to another message word. */
const ISOLATED_WORD_FACTOR = 0.6;
/** The fraction of its IDF that is subtracted for a missing word. The line may be truncated. */
const MISSING_WORD_FACTOR = 0.15;

/**
 * Returns the candidates of each window, sorted by descending score.
 * @param {SearchIndex} index
 * @param {LineWindow[]} lineWindows
 * @param {Map<string, Term>} terms
 * @param {Filter} isAllowed
 */
export function findCandidates(index, lineWindows, terms, isAllowed) {
  const totals = new Uint16Array(index.size);
  const maxCount = Math.max(SHORTLIST_SIZE.min, SHORTLIST_SIZE.total / (1 + lineWindows.length));
  /** @type {Map<string, Candidate[]>} Shares the result among lines with the same indexed words. */
  const cache = new Map();
  return lineWindows.map((lineWindow) => {
    const sequence = lineWindow.keys.map((key) => terms.get(key));
    const key = sequence.map((term) => term?.key).join(" ");
    const cached = cache.get(key);
    if (cached) return cached.map((candidate) => ({ ...candidate, lineWindow }));

    const distinct = [...new Set(sequence)].filter((term) => term !== undefined);
    const docs = selectShortlist(index, distinct, totals, isAllowed, Math.floor(maxCount));
    const candidates = docs.map((doc) =>
      createCandidate(doc, index.weights[doc], lineWindow, sequence, distinct),
    );
    cache.set(key, candidates.sort(compareByScore));
    return candidates;
  });
}

/**
 * @param {{ score: number, doc: number }} a
 * @param {{ score: number, doc: number }} b
 */
export function compareByScore(a, b) {
  return b.score - a.score || a.doc - b.doc;
}

/**
 * Returns the documents that `terms` cover completely, and the top `maxCount` others
 * by matched IDF, discounted by coverage.
 * @param {SearchIndex} index
 * @param {Term[]} terms
 * @param {Uint16Array} totals A scratch buffer. It must be zeroed, and is zeroed again on return.
 * @param {Filter} isAllowed
 * @param {number} maxCount
 */
function selectShortlist({ weights }, terms, totals, isAllowed, maxCount) {
  const matchedDocs = [];
  for (const { docs, weight } of terms) {
    for (let position = docs.length - 1; position >= 0; position--) {
      if ((totals[docs[position]] += weight) === weight) matchedDocs.push(docs[position]);
    }
  }
  const selected = new Set();
  /** @type {{ doc: number, score: number }[]} */
  let best = [];
  let minScore = 0;
  const getTopEntries = () => best.sort(compareByScore).slice(0, maxCount);
  for (let position = 0; position < matchedDocs.length; position++) {
    const doc = matchedDocs[position];
    const total = totals[doc];
    totals[doc] = 0;
    if (total === weights[doc] && isAllowed(doc)) selected.add(doc);
    if (total <= minScore) continue;
    const score = total * Math.sqrt(total / weights[doc]);
    if (score > minScore && isAllowed(doc) && best.push({ doc, score }) >= 3 * maxCount) {
      best = getTopEntries();
      minScore = best[maxCount - 1].score;
    }
  }
  for (const { doc } of getTopEntries()) selected.add(doc);
  return [...selected];
}

/**
 * Estimates the match score of `doc` from the positions of its words in the window.
 * @param {number} doc
 * @param {number} weight
 * @param {LineWindow} lineWindow
 * @param {(Term | undefined)[]} sequence
 * @param {Term[]} distinct
 * @returns {Candidate}
 */
function createCandidate(doc, weight, lineWindow, sequence, distinct) {
  const matchedTerms = new Set(distinct.filter((term) => term.containsDoc(doc)));
  const matchedSequence = sequence.map((term) =>
    term && matchedTerms.has(term) ? term : undefined,
  );
  const [termsWithSuccessor, termsWithNeighbor] = [new Set(), new Set()];
  matchedSequence.forEach((term, position) => {
    if (term && matchedSequence[position + 1]) {
      termsWithSuccessor.add(term);
      termsWithNeighbor.add(term).add(matchedSequence[position + 1]);
    }
  });
  let [matchedWeight, score] = [0, SCORE.adjacentWords * termsWithSuccessor.size];
  for (const term of matchedTerms) {
    matchedWeight += term.weight;
    score += termsWithNeighbor.has(term) ? term.weight : ISOLATED_WORD_FACTOR * term.weight;
  }
  score -= MISSING_WORD_FACTOR * (weight - matchedWeight);
  return {
    doc,
    lineWindow,
    score,
    coverage: matchedWeight / weight,
    adjacent: termsWithSuccessor.size,
    matchedTerms,
  };
}
