// Sums the signals of a match into a confidence score, and compares it with the thresholds.

import { THRESHOLD } from "./weights.js";

/** @import { ScoredMatch } from "./matches.js" */

/**
 * One input to the confidence score.
 * @typedef {object} Signal
 * @property {number} points
 * @property {string} text The description that `--explain` prints.
 * @property {"words" | "name" | "veto"} [role] The points for `words` are not part of the rank,
 *   which weighs words by IDF. A `name` can make a found match confident, but cannot make a match
 *   found. With a `veto`, the match is not confident regardless of its points.
 */

/**
 * @param {number} points
 * @param {string} text
 * @param {Signal["role"]} [role]
 * @returns {Signal}
 */
export function createSignal(points, text, role) {
  return { points, text, role };
}

/**
 * @param {number} points
 * @param {string} text
 */
export function createVeto(points, text) {
  return createSignal(points, text, "veto");
}

/**
 * @param {ScoredMatch} scoredMatch
 * @param {Signal["role"]} [excludedRole]
 */
export function sumPoints({ signals }, excludedRole) {
  return signals.reduce(
    (sum, { points, role }) => sum + (role && role === excludedRole ? 0 : points),
    0,
  );
}

/**
 * Returns the value by which matches of the same text are compared.
 * @param {ScoredMatch} scoredMatch
 */
export function computeRank(scoredMatch) {
  return scoredMatch.score + sumPoints(scoredMatch, "words");
}

/** @param {ScoredMatch} scoredMatch */
export function meetsThreshold(scoredMatch) {
  return scoredMatch.doc.kind === "error" && sumPoints(scoredMatch, "name") >= THRESHOLD.found;
}

/** @param {ScoredMatch} scoredMatch */
export function isConfident(scoredMatch) {
  const threshold =
    scoredMatch.match === "similar" ? THRESHOLD.confidentWhenFuzzy : THRESHOLD.confident;
  return (
    sumPoints(scoredMatch) >= threshold && scoredMatch.signals.every(({ role }) => role !== "veto")
  );
}
