// Matches a document's message against a line window, and computes its score and signals.

import { createSignal } from "./confidence.js";
import { addContextSignals } from "./context-signals.js";
import { collectExactSignals, collectFuzzySignals } from "./message-signals.js";
import { isMessageStart } from "./boundaries.js";
import { findExactMatches } from "./exact.js";
import { getLiteralParts } from "./message.js";
import { widenWindow } from "./line-windows.js";
import { alignWords, getMessageWords } from "./fuzzy.js";
import { computeSpecificity } from "./specificity.js";
import { SCORE, WORD_COUNT, WORD_POINTS } from "./weights.js";

/** @import { Signal } from "./confidence.js" */
/** @import { Term } from "./dictionary.js" */
/** @import { ExactMatch, Span } from "./exact.js" */
/** @import { MessageWord } from "./fuzzy.js" */
/** @import { Doc } from "./index.js" */
/** @import { LineWindow } from "./line-windows.js" */
/** @import { Line, Paste } from "./paste.js" */

/**
 * A match between a document and a part of the paste.
 * @typedef {object} ScoredMatch
 * @property {Doc} doc
 * @property {"code" | "pattern" | "similar"} match
 * @property {number} score The text score.
 * @property {Signal[]} signals
 * @property {boolean} startsAtBoundary True if the match does not start inside a sentence.
 * @property {boolean} [isTruncatedPrefix] True if the text is a truncated prefix of the message.
 * @property {boolean} [isPartial] True if the text lacks the end of the message.
 * @property {Span[]} spans The matched ranges, as offsets from the start of the paste.
 * @property {string[]} values
 * @property {Line} [line]
 * @property {number} [count] The number of occurrences. Set only for a match selected as a found
 *   error.
 */
/**
 * `start` is the offset of the message, including a leading value. `lastRow` is the row in which
 * it ends, including a trailing value.
 * @typedef {ScoredMatch & { line: Line, start: number, lastRow: number }} LineMatch
 */

/** A message is assumed to be wrapped at no fewer characters than this. */
const MIN_WRAP_WIDTH = 40;
/** A line of at least this length can be a chunk, which ends inside a message. */
const MIN_CHUNK_LENGTH = 900;

/**
 * Returns the exact occurrences of `doc` in `lineWindow`, or else its fuzzy match.
 * @param {Doc} doc
 * @param {LineWindow} lineWindow
 * @param {Paste} paste
 * @param {Map<string, Term>} [terms] If omitted, only exact matching is done.
 * @returns {LineMatch[]}
 */
export function matchDocument(doc, lineWindow, paste, terms) {
  const exactMatches = doc.kind === "error" ? matchExactly(doc, lineWindow, paste) : [];
  const matches =
    exactMatches.length === 0 && terms ? matchFuzzily(doc, lineWindow, terms) : exactMatches;
  return matches.map((scoredMatch) => addContextSignals(scoredMatch, paste));
}

/**
 * Matches in `lineWindow`, and then with its adjacent lines unless the message is complete in it.
 * @param {Doc} doc
 * @param {LineWindow} lineWindow
 * @param {Paste} paste
 */
function matchExactly(doc, lineWindow, paste) {
  const matches =
    lineWindow.text.length < MIN_CHUNK_LENGTH ? matchInWindow(doc, lineWindow, lineWindow) : [];
  if (matches[0]?.isPartial === false && matches[0].values.at(-1) !== "") return matches;
  const text = getLiteralParts(doc.parts).join("");
  const wrappedCount = 2 + Math.floor(text.length / MIN_WRAP_WIDTH);
  const widerWindow = widenWindow(
    lineWindow,
    paste.lines,
    text.split("\n").length - 1,
    wrappedCount,
  );
  if (widerWindow === lineWindow && lineWindow.text.length < MIN_CHUNK_LENGTH) return matches;
  const widerMatches = matchInWindow(doc, widerWindow, lineWindow);
  return widerMatches.length > 0 ? widerMatches : matches;
}

/**
 * Returns the exact matches in `lineWindow` whose literal text touches `innerWindow`.
 * @param {Doc} doc
 * @param {LineWindow} lineWindow
 * @param {LineWindow} innerWindow
 * @returns {LineMatch[]}
 */
function matchInWindow(doc, lineWindow, innerWindow) {
  const [from, to] = [0, innerWindow.folded.length].map((offset) =>
    innerWindow.toPasteOffset(offset),
  );
  const isInside = (/** @type {Span} */ [start, end]) =>
    lineWindow.toPasteOffset(start) < to && lineWindow.toPasteOffset(end) > from;
  return findExactMatches(doc.parts, lineWindow, isInside).flatMap((exactMatch) => {
    const { form, spans, values, start, end, startsAtBoundary } = exactMatch;
    const message = getMessageWords(form.parts);
    if (!hasSeparateWords(message, exactMatch, lineWindow)) return [];
    const adjacentCount = message.slice(1).filter((word) => !word.followsPlaceholder).length;
    const fraction = form.isPartial ? message.length / getMessageWords(doc.parts).length : 1;
    return {
      doc,
      match: "pattern",
      score: fraction * doc.weight + SCORE.adjacentWords * adjacentCount,
      signals: collectExactSignals(doc, message, exactMatch, lineWindow),
      startsAtBoundary,
      isPartial: form.isPartial,
      values,
      ...toPasteLocation(spans, [start, end], lineWindow),
    };
  });
}

/**
 * Rejects a match inside an identifier, like "Node card" in `NodeCard`. A one-word message matches
 * any text with that word, so it must also be at message boundaries and must not be a quoted key.
 * @param {MessageWord[]} message
 * @param {ExactMatch} exactMatch
 * @param {LineWindow} lineWindow
 */
function hasSeparateWords(message, { form, spans, startsAtBoundary, endsAtBoundary }, lineWindow) {
  if (message.length !== 1) return message.some(({ text }) => lineWindow.keys.includes(text));
  const isRare = computeSpecificity([message[0].text]) >= WORD_POINTS.rare;
  const isQuoted = /["']/.test(lineWindow.folded[spans[0][0] - 1] ?? "");
  return (
    startsAtBoundary &&
    endsAtBoundary &&
    !isQuoted &&
    !form.isPartial &&
    (form.parts.length === 1 || isRare)
  );
}

/**
 * @param {Doc} doc
 * @param {LineWindow} lineWindow
 * @param {Map<string, Term>} terms
 * @returns {LineMatch[]}
 */
function matchFuzzily(doc, lineWindow, terms) {
  const alignment = alignWords(doc, getMessageWords(doc.parts), lineWindow.words, terms);
  if (!alignment) return [];
  const { weight, adjacent, isTruncatedPrefix, spans } = alignment;
  const score = alignment.score * (doc.kind === "error" ? 1 : SCORE.note);
  // The less of the message matches, the longer the phrase that it must share with the line.
  const coverage = isTruncatedPrefix ? 1 / 2 : weight / doc.weight;
  if (
    score < SCORE.minListed ||
    adjacent < Math.max(1, WORD_COUNT.shortMessage * (1 - coverage) - 1)
  )
    return [];
  return [
    {
      doc,
      match: "similar",
      score,
      signals: collectFuzzySignals(doc, alignment, lineWindow),
      startsAtBoundary: isMessageStart(lineWindow, spans[0][0]),
      isTruncatedPrefix,
      isPartial: true,
      values: [],
      ...toPasteLocation(spans, [spans[0][0], spans[spans.length - 1][1]], lineWindow),
    },
  ];
}

/**
 * Creates a match that has no location in the text, such as a keyword result.
 * @param {Doc} doc
 * @param {number} score
 * @param {string} reason
 * @returns {ScoredMatch}
 */
export function createListMatch(doc, score, reason) {
  return {
    doc,
    match: "similar",
    score,
    signals: [createSignal(0, reason)],
    startsAtBoundary: false,
    spans: [],
    values: [],
  };
}

/**
 * @param {Span[]} spans Ranges in the folded text of `lineWindow`.
 * @param {Span} extent The range of the entire message.
 * @param {LineWindow} lineWindow
 * @returns {Pick<LineMatch, "spans" | "line" | "start" | "lastRow">}
 */
function toPasteLocation(spans, [start, end], lineWindow) {
  return {
    spans: spans.map(([start, end]) => [
      lineWindow.toPasteOffset(start),
      lineWindow.toPasteOffset(end),
    ]),
    line: lineWindow.getLineAt(spans[0][0]),
    start: lineWindow.toPasteOffset(start),
    lastRow: lineWindow.getLineAt(end - 1).row,
  };
}
