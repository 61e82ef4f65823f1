// Exact matching: finds the literal parts of a message in a line window, in order. No regular
// expression is built from a record, so the running time is linear for any message.

import { BOUNDARY_CONTEXT_LENGTH, isMessageEnd, isMessageStart } from "./boundaries.js";
import { IGNORED_CHARACTERS, compactText, getPrintedForms } from "./forms.js";
import { extractValues } from "./values.js";

/** @import { PrintedForm, Segment } from "./forms.js" */
/** @import { LineWindow } from "./line-windows.js" */

/** @typedef {{ text: string, foldedOffsets: number[] }} CompactText */
/** @typedef {[start: number, end: number]} Span */
/**
 * @typedef {object} ExactMatch
 * @property {PrintedForm} form
 * @property {Span[]} spans The ranges of the segments in the folded text.
 * @property {string[]} values
 * @property {number} start The offset of the message, including a leading value.
 * @property {number} end The end offset, including a trailing value.
 * @property {boolean} startsAtBoundary True if the match does not start inside a sentence.
 * @property {boolean} endsAtBoundary
 */

const SIGNIFICANT_CHARACTER = new RegExp(`[^${IGNORED_CHARACTERS}]`, "g");
const WORD_CHARACTER = /[a-z0-9\u00c0-\u052f]/;
const WORD_END = /^[\])}"`]*(?:\s|$)/;
/** A value of a single-line message that spans a line break has at most this many characters. */
const MAX_WRAPPED_VALUE_LENGTH = 200;

/**
 * Returns every occurrence of the first printed form of `parts` that occurs in `lineWindow`.
 * @param {string[]} parts
 * @param {LineWindow} lineWindow
 * @param {(span: Span) => boolean} isRelevant At least one segment of an occurrence must pass.
 * @returns {ExactMatch[]}
 */
export function findExactMatches(parts, lineWindow, isRelevant) {
  for (const form of getPrintedForms(parts)) {
    const matches = [];
    for (let from = 0, starts; (starts = locateSegments(form, lineWindow, from));) {
      const spans = toFoldedSpans(form.segments, starts, lineWindow);
      const isValid = isValidOccurrence(form, spans, lineWindow);
      if (isValid && spans.some(isRelevant))
        matches.push(createExactMatch(form, spans, lineWindow));
      from = (isValid ? starts[starts.length - 1] : starts[0]) + 1;
    }
    if (matches.length > 0) return matches;
  }
  return [];
}

/** @param {LineWindow} lineWindow */
function getCompactText(lineWindow) {
  return (lineWindow.compact ??= {
    text: compactText(lineWindow.folded),
    foldedOffsets: Array.from(
      lineWindow.folded.matchAll(SIGNIFICANT_CHARACTER),
      ({ index }) => index,
    ),
  });
}

/**
 * Returns the offset of each segment in the compact text, for the first occurrence after `from`.
 * @param {PrintedForm} form
 * @param {LineWindow} lineWindow
 * @param {number} from
 */
function locateSegments({ parts, segments }, lineWindow, from) {
  /** @type {number[]} */
  const starts = [];
  for (const segment of segments) {
    const position = findSegment(lineWindow, segment, from);
    if (position < 0) return undefined;
    starts.push(position);
    from = position + segment.text.length;
  }
  const [first, last] = [segments[0], segments.length - 1];
  // The first segment can also occur in the log prefix, so use its last occurrence before the
  // second.
  for (
    let position = starts[0];
    last > 0 && position >= 0 && position + first.text.length < starts[1];
    position = findSegment(lineWindow, first, position + 1)
  )
    starts[0] = position;
  // A final "." or "]" can also occur inside the last value, so use one that ends a word.
  if (
    last > 0 &&
    segments[last].part === parts.length - 1 &&
    !/[\p{L}\p{N}]/u.test(segments[last].text)
  ) {
    const position = findSegment(lineWindow, segments[last], starts[last], precedesWordEnd);
    if (position < 0 && segments[last].text === ".") return undefined;
    starts[last] = Math.max(starts[last], position);
  }
  return starts;
}

/**
 * @param {Segment[]} segments
 * @param {number[]} starts
 * @param {LineWindow} lineWindow
 * @returns {Span[]}
 */
function toFoldedSpans(segments, starts, lineWindow) {
  const { foldedOffsets } = getCompactText(lineWindow);
  return segments.map(({ text }, index) => [
    foldedOffsets[starts[index]],
    foldedOffsets[starts[index] + text.length - 1] + 1,
  ]);
}

/**
 * Checks the line breaks of an occurrence. Where the message has one, the next line can have any
 * prefix. Elsewhere, a line break is the result of wrapping.
 * @param {PrintedForm} form
 * @param {Span[]} spans
 * @param {LineWindow} lineWindow
 */
function isValidOccurrence({ parts, segments, isPartial }, spans, { folded }) {
  const isMultiline = parts.some((part) => part.includes("\n"));
  const hasValidGaps = segments.slice(1).every(({ part }, index) => {
    const gap = folded.slice(spans[index][1], spans[index + 1][0]);
    if (part === segments[index].part) return /^\s*$|^\n[^\n]*(?:\n[^\n]*)?$/.test(gap);
    return isMultiline || gap.length <= MAX_WRAPPED_VALUE_LENGTH || !gap.includes("\n");
  });
  const endsWithValue = segments[segments.length - 1].part < parts.length - 1;
  const [, end] = spans[spans.length - 1];
  const endsLine = /^\.?(?:\n|$)/.test(folded.slice(end, end + 2));
  return hasValidGaps && (!isPartial || endsWithValue || endsLine);
}

/**
 * Returns the first offset of `segment` at or after `from` that `accepts` allows, or -1. Offsets
 * are in the compact text of `lineWindow`.
 * @param {LineWindow} lineWindow
 * @param {Segment} segment
 * @param {number} from
 */
function findSegment(lineWindow, segment, from, accepts = isAtWordBoundaries) {
  const { text, foldedOffsets } = getCompactText(lineWindow);
  for (
    let position = text.indexOf(segment.text, from);
    position >= 0;
    position = text.indexOf(segment.text, position + 1)
  ) {
    const end = foldedOffsets[position + segment.text.length - 1] + 1;
    if (accepts(lineWindow.folded, [foldedOffsets[position], end], segment)) return position;
  }
  return -1;
}

/**
 * @param {string} folded
 * @param {Span} span
 * @param {Segment} segment
 */
function isAtWordBoundaries(folded, [start, end], { startsWord, endsWord }) {
  return !(startsWord && isInsideWord(folded, start)) && !(endsWord && isInsideWord(folded, end));
}

/**
 * @param {string} folded
 * @param {number} position
 */
function isInsideWord(folded, position) {
  return (
    WORD_CHARACTER.test(folded[position - 1] ?? "") && WORD_CHARACTER.test(folded[position] ?? "")
  );
}

/**
 * @param {string} folded
 * @param {Span} span
 */
function precedesWordEnd(folded, [, end]) {
  return WORD_END.test(folded.slice(end, end + BOUNDARY_CONTEXT_LENGTH));
}

/**
 * @param {PrintedForm} form
 * @param {Span[]} spans
 * @param {LineWindow} lineWindow
 * @returns {ExactMatch}
 */
function createExactMatch(form, spans, lineWindow) {
  const [{ parts, segments }, { folded }] = [form, lineWindow];
  const { values, start, end } = extractValues(form, spans, lineWindow);
  const [first, last] = [segments[0].part, segments[segments.length - 1].part];
  // An outer value can be empty if it is not a word of the sentence, as in "not found{hint}".
  return {
    form,
    spans,
    values,
    start,
    end,
    startsAtBoundary:
      first === 0
        ? isMessageStart(lineWindow, start)
        : start < spans[0][0] || !/^\s/.test(parts[first]),
    endsAtBoundary:
      last === parts.length - 1
        ? isMessageEnd(folded, spans[spans.length - 1][1])
        : values.at(-1) !== "" || !/\w\s+["'`]?$/.test(parts[last]),
  };
}
