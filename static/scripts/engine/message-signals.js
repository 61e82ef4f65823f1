// Computes confidence signals from the matched text. See context-signals.js for its context.

import { createSignal, createVeto } from "./confidence.js";
import { isMessageEnd, isMessageStart } from "./boundaries.js";
import { getSignificantWords } from "./fuzzy.js";
import { getLiteralParts, countProseWords, startsWithProseWord } from "./message.js";
import { STOP_WORDS, computeSpecificity } from "./specificity.js";
import { EVIDENCE, WORD_COUNT, WORD_POINTS } from "./weights.js";
import { splitWords } from "./words.js";

/** @import { Signal } from "./confidence.js" */
/** @import { ExactMatch } from "./exact.js" */
/** @import { Doc } from "./index.js" */
/** @import { LineWindow } from "./line-windows.js" */
/** @import { Alignment, MessageWord } from "./fuzzy.js" */

const ADJACENT_WORDS = /(?<!\S)[a-z]+ [a-z]+[ ,:]/;
const EXCEPTION_CLASS_SUFFIX = /(?:\w|uncaught )(?:error|exception)\]?:? *$/;
/** The index replaces the end of an overlong message with this placeholder. */
const TRUNCATION_MARK = "…";

/**
 * @param {Doc} doc
 * @param {MessageWord[]} message
 * @param {ExactMatch} exactMatch
 * @param {LineWindow} lineWindow
 */
export function collectExactSignals(doc, message, exactMatch, lineWindow) {
  const words = getSignificantWords(message);
  const symbols = exactMatch.form.segments.flatMap(
    ({ text }) => text.match(/[!-/:-@[-`{-~]/g) ?? [],
  );
  return [
    createWordSignal(
      exactMatch.form.isPartial ? "The start of the message" : "The entire message",
      words,
    ),
    ...(exactMatch.form.isPartial
      ? [createSignal(-EVIDENCE.weak, "The end of the message is missing.")]
      : []),
    ...(symbols.length > 0
      ? [createSignal(Math.min(EVIDENCE.weak, symbols.length / 2), "The punctuation matches.")]
      : []),
    ...collectValueSignals(exactMatch, words),
    ...collectBoundarySignals(exactMatch),
    ...collectNestingSignals(exactMatch, lineWindow),
    ...collectCaseSignals(exactMatch, lineWindow),
    ...(doc.parts.at(-2) === TRUNCATION_MARK
      ? [createVeto(0, "The end of the message is too long to compare.")]
      : []),
  ];
}

/**
 * @param {Doc} doc
 * @param {Alignment} alignment
 * @param {LineWindow} lineWindow
 */
export function collectFuzzySignals({ parts }, alignment, lineWindow) {
  const { matched, missing, added, spans } = alignment;
  const boundaries = {
    startsAtBoundary: splitWords(parts[0]).length === 0 || isMessageStart(lineWindow, spans[0][0]),
    endsAtBoundary:
      splitWords(parts[parts.length - 1]).length === 0 ||
      isMessageEnd(lineWindow.folded, spans[spans.length - 1][1]),
  };
  const isAtBoundaries = boundaries.startsAtBoundary && boundaries.endsAtBoundary;
  const signals = [
    createWordSignal("A part of the message", matched),
    classifyDifference(alignment, isAtBoundaries, lineWindow),
  ];
  // A substituted word is penalized only as a missing word.
  const penalty = computeSpecificity(missing) + EVIDENCE.weak * Math.max(0, added - missing.length);
  const description =
    missing.length > 0
      ? `Words missing from the line: ${missing.join(", ")}.`
      : "The line has extra words inside the message.";
  if (penalty > 0) signals.push(createSignal(-penalty, description, "words"));
  return isAtBoundaries || missing.length === 0
    ? [...signals, ...collectBoundarySignals(boundaries)]
    : signals;
}

/**
 * @param {string} subject
 * @param {string[]} words
 */
function createWordSignal(subject, words) {
  const points = computeSpecificity(words);
  const adjective = points <= WORD_POINTS.common * words.length ? " common" : "";
  const count = `${words.length}${adjective} ${words.length === 1 ? "word" : "words"}`;
  return createSignal(points, `${subject} matches in order: ${count}.`, "words");
}

/**
 * Returns the signal for a fuzzy match. A substituted word ("sink" for "source") can indicate
 * another error, so it is a veto. A deleted or inflected word ("warning" for "warn") is not.
 * @param {Alignment} alignment
 * @param {boolean} isAtBoundaries True if the match starts and ends at message boundaries.
 * @param {LineWindow} lineWindow
 */
function classifyDifference({ matched, missing, added, truncation }, isAtBoundaries, lineWindow) {
  const points = matched.length <= WORD_COUNT.shortMessage ? -EVIDENCE.strong : -EVIDENCE.moderate;
  const isInflected = (/** @type {string} */ word) =>
    lineWindow.keys.some(
      (key) => key.length > 2 && key !== word && (key.startsWith(word) || word.startsWith(key)),
    );
  const replaced = missing.filter((word) => !STOP_WORDS.has(word) && !isInflected(word));
  if (replaced.length > 0 && (added > 0 || !isAtBoundaries))
    return createVeto(points, "A word of the message is replaced by another word.");
  // A line that ends with a period or a bracket was not truncated.
  if (truncation === "in a value" || (truncation && /[.!)\]]$/.test(lineWindow.text)))
    return createVeto(-EVIDENCE.strong, "The end of the message is missing.");
  return createSignal(
    points,
    truncation ? "The message is truncated." : "The text differs slightly from the message.",
  );
}

/**
 * Returns penalties for implausible values, as in "Unable to open {a test connection to the
 * database}". They decrease with message length, because long messages rarely match by chance.
 * @param {ExactMatch} exactMatch
 * @param {string[]} words The significant words of the message.
 */
function collectValueSignals({ form: { parts }, values }, words) {
  const isGeneric =
    words.length < WORD_COUNT.shortMessage || computeSpecificity(words) <= WORD_POINTS.long;
  const excessWordCount = values.reduce(
    (sum, value, index) => sum + countExcessWords(parts, index, value, isGeneric),
    0,
  );
  const lengthFactor = Math.min(1, (WORD_COUNT.shortMessage / words.length) ** 2);
  const penalty = lengthFactor * Math.min(EVIDENCE.weak * excessWordCount, EVIDENCE.strong);
  const signals =
    penalty > 0
      ? [createSignal(-penalty, "The placeholders capture prose instead of values.")]
      : [];
  // The last value can be empty because it is optional, on the next line, or truncated.
  if ((parts.at(-1) ? values : values.slice(0, -1)).includes(""))
    signals.push(createSignal(-EVIDENCE.weak, "A placeholder value is empty."));
  return signals;
}

/**
 * Returns the number of prose words in `value` beyond those that a name can have. A value in quotes
 * or brackets, or after a colon, can be any text, such as a nested error message.
 * @param {string[]} parts
 * @param {number} index The index of the placeholder.
 * @param {string} value
 * @param {boolean} isGeneric True if the message is so generic that it starts many sentences.
 */
function countExcessWords(parts, index, value, isGeneric) {
  const before =
    getLiteralParts(parts.slice(0, 2 * index + 1))
      .findLast((part) => part.trim())
      ?.trimEnd() ?? "";
  const after = parts[2 * index + 2];
  if (/["'`([\]:=]$/.test(before) || /^["'`([{<][^]*["'`)\]}>]$/.test(value)) return 0;
  const [hasTextBefore, hasTextAfter] = [before, after].map((part) => splitWords(part).length > 0);
  // Prose on both sides of a line break is more likely two lines than one wrapped value.
  if (value.includes("\n") && !parts.join("").includes("\n"))
    return WORD_COUNT.name * countProseWords(value);
  if (hasTextBefore && hasTextAfter) return Math.max(0, countProseWords(value) - WORD_COUNT.name);
  // Text after a final path or number is a runtime suffix or the next error of a chain.
  const isLast = 2 * index + 2 === parts.length - 1 && !hasTextAfter;
  if (isLast && (/[,.-]$/.test(before) || !startsWithProseWord(value))) return 0;
  return Math.max(
    0,
    countProseWords(value) - 1 + (isGeneric ? 2 : 0) * Number(countProseWords(value) > 0),
  );
}

/**
 * @param {{ startsAtBoundary: boolean, endsAtBoundary: boolean }} boundaries
 * @returns {Signal[]}
 */
function collectBoundarySignals({ startsAtBoundary, endsAtBoundary }) {
  if (startsAtBoundary && endsAtBoundary)
    return [createSignal(EVIDENCE.moderate, "The match starts and ends at message boundaries.")];
  return [
    ...(startsAtBoundary
      ? []
      : [createSignal(-EVIDENCE.moderate, "The match starts inside a sentence.")]),
    ...(endsAtBoundary
      ? []
      : [createSignal(-EVIDENCE.moderate, "The match does not end at a message boundary.")]),
  ];
}

/**
 * A match that follows other prose, and not an exception class, can be a part of a longer message.
 * @param {ExactMatch} exactMatch
 * @param {LineWindow} lineWindow
 */
function collectNestingSignals({ start }, lineWindow) {
  const [before] = lineWindow.getLineAround([start, start]);
  const isNested = ADJACENT_WORDS.test(before) && !EXCEPTION_CLASS_SUFFIX.test(before);
  return isNested
    ? [createSignal(-EVIDENCE.weak, "Other text precedes the message in its line.")]
    : [];
}

/**
 * @param {ExactMatch} exactMatch
 * @param {LineWindow} lineWindow
 */
function collectCaseSignals({ form, spans }, lineWindow) {
  const printed = spans.map((span) => lineWindow.getSourceText(span));
  const [expected, actual] = [getLiteralParts(form.parts), printed].map((texts) =>
    texts.join("").replace(/[^A-Za-z]/g, ""),
  );
  const points = expected.slice(1) === actual.slice(1) ? EVIDENCE.weak : EVIDENCE.moderate;
  return expected === actual ? [] : [createSignal(-points, "The letter case differs.")];
}
