// Selects the matches that are errors in the paste, and orders them with the root cause first.

import { findUndocumentedCause } from "./causes.js";
import { computeRank, createVeto, isConfident, meetsThreshold, sumPoints } from "./confidence.js";
import { orderByRootCause } from "./root-cause.js";
import { getLiteralWords } from "./message.js";
import { EVIDENCE, SCORE, WORD_COUNT } from "./weights.js";

/** @import { Span } from "./exact.js" */
/** @import { Line, Paste } from "./paste.js" */
/** @import { LineMatch, ScoredMatch } from "./matches.js" */

/**
 * @typedef {object} SelectedMatches
 * @property {LineMatch[]} found The errors in the text, with the likely root cause first.
 * @property {ScoredMatch[]} alternatives The overlapping and fuzzy matches, in ranking order.
 * @property {Line} [undocumentedLine] The line of the deepest cause, if it is not in `found`.
 */

/**
 * @param {LineMatch[]} matches
 * @param {Paste} paste
 * @returns {SelectedMatches}
 */
export function selectErrors(matches, paste) {
  const ranks = new Map(matches.map((scoredMatch) => [scoredMatch, computeRank(scoredMatch)]));
  const getRank = (/** @type {LineMatch} */ scoredMatch) => ranks.get(scoredMatch) ?? 0;
  matches.sort((a, b) => getRank(b) - getRank(a) || countReports(b) - countReports(a));
  const winners = removeOverlappingMatches(matches);
  const occurrences = winners.filter(meetsThreshold);
  for (const inner of winners.filter(mayBeReworded)) addWrapperVetoes(inner, occurrences);
  const found = orderByRootCause(mergeOccurrences(occurrences));
  const minScore = SCORE.minFractionOfBest * (matches[0]?.score ?? 0);
  const alternatives = matches.filter(({ score, count }) => score >= minScore && !count);
  // These matches are all uncertain, so their confidence has more weight than in a conflict.
  alternatives.sort((a, b) => getRank(b) + sumPoints(b) - getRank(a) - sumPoints(a));
  const documented = [...found, ...occurrences].map(({ line }) => line);
  return { found, alternatives, undocumentedLine: findUndocumentedCause(paste.lines, documented) };
}

/** @param {ScoredMatch} scoredMatch */
function countReports({ doc }) {
  return doc.status.reportCount ?? 0;
}

/**
 * Returns the `matches` that do not conflict with a higher-scoring match.
 * @param {LineMatch[]} matches Sorted by descending score.
 */
function removeOverlappingMatches(matches) {
  /** @type {LineMatch[][]} The accepted matches, indexed by each of their rows. */
  const winners = [];
  return matches.filter((scoredMatch) => {
    const { line, lastRow, spans } = scoredMatch;
    const winner = winners
      .slice(line.row, lastRow + 1)
      .flat()
      .find((other) => computeOverlap(spans, other.spans) > SCORE.maxOverlap);
    if (winner) addConflictVetoes(scoredMatch, winner);
    else for (let row = line.row; row <= lastRow; row++) (winners[row] ??= []).push(scoredMatch);
    return !winner;
  });
}

/**
 * @param {LineMatch} loser
 * @param {LineMatch} winner
 */
function addConflictVetoes(loser, winner) {
  const [winnerDoc, loserDoc] = [winner.doc, loser.doc];
  if (winnerDoc.id === loserDoc.id) return;
  loser.signals.push(
    createVeto(0, "Another page matches the same text with an equal or higher score."),
  );
  if (isSharedStart(winner, loser)) {
    if (meetsThreshold(winner))
      winner.signals.push(createVeto(-EVIDENCE.strong, "Another message has the same start."));
    return;
  }
  const isAnotherError =
    winner.isPartial ||
    winnerDoc.repo !== loserDoc.repo ||
    (winnerDoc.code && loserDoc.code && winnerDoc.code !== loserDoc.code);
  const isTie =
    computeRank(winner) <=
    computeRank(loser) + Number(winner.isPartial && loser.isPartial) * SCORE.adjacentWords;
  if (isAnotherError && isTie && isConfident(winner))
    winner.signals.push(createVeto(0, "Another page matches equally well."));
}

/**
 * Returns true if the text has only the start of two different messages, and nothing tells which.
 * @param {LineMatch} winner
 * @param {LineMatch} loser
 */
function isSharedStart(winner, loser) {
  return (
    [winner, loser].every(({ match, isPartial }) => match === "pattern" && isPartial) &&
    sumPoints(winner) <= sumPoints(loser) &&
    getLiteralWords(winner.doc).join() !== getLiteralWords(loser.doc).join()
  );
}

/**
 * Returns true for a long fuzzy match that is too uncertain to be found.
 * @param {LineMatch} scoredMatch
 */
function mayBeReworded(scoredMatch) {
  const { match, spans } = scoredMatch;
  return (
    match === "similar" && spans.length > WORD_COUNT.shortMessage && !meetsThreshold(scoredMatch)
  );
}

/**
 * @param {LineMatch} inner
 * @param {LineMatch[]} occurrences
 */
function addWrapperVetoes(inner, occurrences) {
  for (const { line, start, score, values, signals } of occurrences) {
    if (line === inner.line && start < inner.start && score < inner.score && values.length > 0)
      signals.push(createVeto(0, "A placeholder value resembles another error."));
  }
}

/**
 * Returns the fraction of `spans` that `otherSpans` cover.
 * @param {Span[]} spans
 * @param {Span[]} otherSpans
 */
export function computeOverlap(spans, otherSpans) {
  let [length, shared] = [0, 0];
  for (const [start, end] of spans) {
    length += end - start;
    for (const [from, to] of otherSpans)
      shared += Math.max(0, Math.min(end, to) - Math.max(start, from));
  }
  return shared / length;
}

/**
 * Returns one match per error, with its `count`. A message that is logged and then thrown counts as
 * one error, although only the stack trace identifies its record among duplicates.
 * @param {LineMatch[]} occurrences Sorted by descending score.
 */
function mergeOccurrences(occurrences) {
  /** @type {Map<string, LineMatch[]>} The occurrences, keyed both by id and by message. */
  const errors = new Map();
  for (const scoredMatch of occurrences) {
    const { doc } = scoredMatch;
    const messageKey = `${doc.code} ${getLiteralWords(doc).join(" ")}`;
    const group = errors.get(`#${doc.id}`) ?? errors.get(messageKey) ?? [];
    group.push(scoredMatch);
    errors.set(`#${doc.id}`, group).set(messageKey, group);
  }
  return [...new Set(errors.values())].map((group) => {
    const bestDocMatches = group.filter(
      ({ doc, match }) => doc.id === group[0].doc.id && match === group[0].match,
    );
    const chosen = bestDocMatches.reduce((best, scoredMatch) =>
      isBetterOccurrence(scoredMatch, best) ? scoredMatch : best,
    );
    chosen.count = countOccurrences(group);
    return chosen;
  });
}

/**
 * Only one of several repeated lines is matched, so each occurrence in it counts for all of them.
 * @param {LineMatch[]} occurrences
 */
function countOccurrences(occurrences) {
  const counts = new Map(
    occurrences.map(({ line, spans }) => [
      `${line.repeats[0].number} ${spans[0][0] - line.offset}`,
      line.repeats.length,
    ]),
  );
  return [...counts.values()].reduce((sum, count) => sum + count, 0);
}

/**
 * Prefers the confident occurrence, then the deeper one, which has the position in the chain.
 * @param {LineMatch} a
 * @param {LineMatch} b
 */
export function isBetterOccurrence(a, b) {
  return (Number(isConfident(a)) - Number(isConfident(b)) || a.line.depth - b.line.depth) > 0;
}
