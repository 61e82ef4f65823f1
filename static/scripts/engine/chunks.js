// Decides which chunks of documents to load for a paste. They are most of a search's download.

import { computeSpecificity } from "./specificity.js";
import { SCORE, WORD_COUNT } from "./weights.js";

/** @import { Candidate } from "./candidates.js" */
/** @import { Line } from "./paste.js" */
/** @import { SearchIndex } from "./index.js" */

/**
 * @typedef {object} LoadState
 * @property {Set<Candidate>} confirmed The candidates that matched exactly in earlier rounds.
 * @property {Set<number>} loadedChunks
 * @property {number} chunkLimit The number of further chunks for each window, and for all fuzzy
 *   matching. In the last round, it does not limit exact matching, so that no error is skipped.
 */

/** The `chunkLimit` of each round. */
export const CHUNKS_PER_WINDOW = [1, 2, 6];
/** The number of most severe windows whose incomplete candidates are matched fuzzily. */
const MAX_FUZZY_WINDOWS = 36;
/** Above this coverage, a message is complete except for details, such as a word joined to a value. */
const HIGH_COVERAGE = 0.8;
/** An incomplete candidate needs this fraction of the best score in its window. */
const MIN_FRACTION_OF_BEST = 0.7;

/**
 * Returns the chunks to load next, and the candidates in them that are worth matching.
 * @param {SearchIndex} index
 * @param {Candidate[][]} candidateLists For each window, sorted by descending score.
 * @param {LoadState} state
 */
export function selectChunks(index, candidateLists, state) {
  const getChunk = (/** @type {Candidate} */ { doc }) => index.getChunkIndex(doc);
  const rivalsByLine = groupByLine(state.confirmed);
  const selected = candidateLists.flatMap((candidates) => {
    const rivals = new Set(
      candidates[0]?.lineWindow.lines.flatMap((line) => rivalsByLine.get(line) ?? []),
    );
    return selectInWindow(index, candidates, [...rivals], state);
  });
  const fuzzyWindows = new Set(
    candidateLists.slice(0, MAX_FUZZY_WINDOWS).map(([best]) => best?.lineWindow),
  );
  const fuzzyChunks = selected
    .filter((candidate) => fuzzyWindows.has(candidate.lineWindow) && !isComplete(candidate))
    .sort((a, b) => b.lineWindow.lines[0].level - a.lineWindow.lines[0].level || b.score - a.score)
    .map(getChunk);
  const exactChunks = selected.filter(isComplete).map(getChunk);
  // The first round usually confirms an error, which makes most fuzzy candidates irrelevant.
  const fuzzyLimit = state.loadedChunks.size === 0 && exactChunks.length > 0 ? 0 : state.chunkLimit;
  const chunks = new Set([...exactChunks, ...[...new Set(fuzzyChunks)].slice(0, fuzzyLimit)]);
  const candidates = candidateLists
    .flat()
    .filter((candidate) => chunks.has(getChunk(candidate)))
    .filter((candidate) => fuzzyWindows.has(candidate.lineWindow) || isComplete(candidate));
  return { chunks, candidates };
}

/** @param {Set<Candidate>} candidates */
function groupByLine(candidates) {
  /** @type {Map<Line, Candidate[]>} */
  const groups = new Map();
  for (const candidate of candidates) {
    for (const line of candidate.lineWindow.lines)
      groups.set(line, [...(groups.get(line) ?? []), candidate]);
  }
  return groups;
}

/**
 * @param {SearchIndex} index
 * @param {Candidate[]} candidates The candidates of one window, sorted by descending score.
 * @param {Candidate[]} rivals The confirmed candidates in its lines.
 * @param {LoadState} state
 */
function selectInWindow(index, candidates, rivals, { confirmed, loadedChunks, chunkLimit }) {
  const isLastRound = chunkLimit === CHUNKS_PER_WINDOW.at(-1);
  const chunks = new Set();
  return candidates.filter((candidate) => {
    const chunk = index.getChunkIndex(candidate.doc);
    if (loadedChunks.has(chunk) || !isPromising(candidate, candidates[0], confirmed.size > 0))
      return false;
    if (isDominated(candidate, rivals)) return false;
    return chunks.add(chunk).size <= chunkLimit || (isLastRound && mayBeExact(candidate));
  });
}

/** @param {Candidate} candidate */
function isComplete(candidate) {
  return candidate.coverage === 1 || mayBeExact(candidate);
}

/**
 * Returns true if the window has all words of the message, or enough for one line of it, in runs.
 * @param {Candidate} candidate
 */
function mayBeExact({ coverage, adjacent, matchedTerms }) {
  return (
    (coverage === 1 && 3 * adjacent >= matchedTerms.size - 1) || adjacent > WORD_COUNT.shortMessage
  );
}

/**
 * @param {Candidate} candidate
 * @param {Candidate} best The first candidate of the same window.
 * @param {boolean} hasError True if the paste has a confirmed error, so similar pages matter less.
 */
function isPromising(candidate, best, hasError) {
  if (candidate === best && candidate.coverage > HIGH_COVERAGE) return true;
  if (hasError ? mayBeExact(candidate) : isComplete(candidate))
    return candidate.matchedTerms.size > 1;
  const isNearBest =
    candidate.score >= Math.max(SCORE.minListed, MIN_FRACTION_OF_BEST * best.score);
  return (
    isNearBest &&
    (!hasError || (candidate.coverage > MIN_FRACTION_OF_BEST && candidate.adjacent > 1))
  );
}

/**
 * Returns true if most words of `candidate` belong to confirmed `rivals` that are more specific.
 * @param {Candidate} candidate
 * @param {Candidate[]} rivals
 */
function isDominated({ matchedTerms, score, lineWindow }, rivals) {
  const strongerRivals = rivals.filter((rival) => rival.score > score);
  if (strongerRivals.length === 0) return false;
  const terms = [...matchedTerms];
  const ownTerms = terms.filter(
    (term) =>
      lineWindow.keys.filter((key) => key === term.key).length >
      strongerRivals.filter((rival) => rival.matchedTerms.has(term)).length,
  );
  const [own, total] = [ownTerms, terms].map((list) =>
    computeSpecificity(list.map(({ key }) => key)),
  );
  return own <= total / 2;
}
