// The condition that a log must meet for the engine to match a message or a code in it.

import { extractLetters } from "./haystack.js";

/** @import { Doc } from "../engine/index.js" */
/** @import { Haystack, Span } from "./haystack.js" */

/**
 * The letters of one line of a fixed part. The flags are set unless a placeholder touches it.
 * @typedef {{ letters: string, startsWord: boolean, endsWord: boolean }} Segment
 */

/** In letters. A placeholder value that is wrapped, or is in a chunk, is at most this long. */
const MAX_WRAPPED_VALUE_LENGTH = 200;

export class MessagePattern {
  /**
   * @param {Doc} doc
   * @param {string[]} parts Alternating fixed text and placeholders.
   */
  constructor(doc, parts, isCode = false) {
    this.doc = doc;
    this.isCode = isCode;
    /** The segments must occur in this order. */
    this.segments = parts.flatMap((part, index) =>
      index % 2 === 0 ? splitSegments(part, index === 0, index === parts.length - 1) : [],
    );
    const lengths = this.segments.map(({ letters }) => letters.length);
    this.letterCount = lengths.reduce((sum, length) => sum + length, 0);
    /** The index of the longest segment, or -1 if there are no segments. */
    this.anchorIndex = lengths.indexOf(Math.max(...lengths));
    this.lineBreakCount =
      parts
        .filter((_, index) => index % 2 === 0)
        .join("")
        .split("\n").length - 1;
  }

  /**
   * Returns the letter span of each segment, for the occurrence whose longest segment is at
   * `anchorStart`. Returns `undefined` if there is none.
   * @param {Haystack} haystack
   * @param {number} anchorStart
   */
  findSpans(haystack, anchorStart) {
    const { segments, anchorIndex } = this;
    if (!hasWordBoundaries(segments[anchorIndex], haystack, anchorStart)) return undefined;
    /** @type {Span[]} */
    const spans = [[anchorStart, anchorStart + segments[anchorIndex].letters.length]];
    const index = haystack.getEntryIndex(haystack.textOffsets[anchorStart]);
    const [first, last] = haystack.findWrappedEntries(index, this.lineBreakCount);
    const [lowest, highest] = haystack.getLetterSpan(first, last);
    if (spans[0][1] > highest) return undefined;
    // Within this range, a value can have any length.
    const [start, end] =
      this.lineBreakCount > 0
        ? [lowest, highest]
        : haystack.entries[index].isChunk
          ? spans[0]
          : haystack.getLetterSpan(index, index);

    for (const segment of segments.slice(anchorIndex + 1)) {
      const from = spans[spans.length - 1][1];
      const reach = from + MAX_WRAPPED_VALUE_LENGTH + segment.letters.length;
      const span = findSegment(
        segment,
        haystack,
        [from, Math.min(highest, Math.max(end, reach))],
        false,
      );
      if (!span) return undefined;
      spans.push(span);
    }
    for (const segment of segments.slice(0, anchorIndex).reverse()) {
      const to = spans[0][0];
      const reach = to - MAX_WRAPPED_VALUE_LENGTH - segment.letters.length;
      const span = findSegment(
        segment,
        haystack,
        [Math.max(lowest, Math.min(start, reach)), to],
        true,
      );
      if (!span) return undefined;
      spans.unshift(span);
    }
    return this.hasCloserAnchor(haystack, spans) ? undefined : spans;
  }

  /**
   * Returns whether the anchor occurs again between itself and the adjacent segment, which then
   * belongs to that other occurrence.
   * @param {Haystack} haystack
   * @param {Span[]} spans
   */
  hasCloserAnchor(haystack, spans) {
    const [left, right] = spans.slice(Math.max(0, this.anchorIndex - 1));
    return (
      right &&
      findSegment(this.segments[this.anchorIndex], haystack, [left[1], right[0]], false) !==
        undefined
    );
  }
}

/**
 * @param {string} part
 * @param {boolean} isFirst
 * @param {boolean} isLast
 * @returns {Segment[]}
 */
function splitSegments(part, isFirst, isLast) {
  const segments = part.split("\n").map((line, index, lines) => ({
    letters: extractLetters(line),
    startsWord: isFirst || index > 0 || line.startsWith(" "),
    endsWord: isLast || index < lines.length - 1 || line.endsWith(" "),
  }));
  return segments.filter(({ letters }) => letters);
}

/**
 * Returns the first occurrence of `segment` within `range` of the letters, or the last one if
 * `isBackward` is set.
 * @param {Segment} segment
 * @param {Haystack} haystack
 * @param {Span} range
 * @param {boolean} isBackward
 * @returns {Span | undefined}
 */
function findSegment(segment, haystack, [from, to], isBackward) {
  const [letters, needle] = [haystack.letters.slice(from, to), segment.letters];
  let offset = isBackward ? letters.lastIndexOf(needle) : letters.indexOf(needle);
  while (offset >= 0 && !hasWordBoundaries(segment, haystack, from + offset)) {
    if (isBackward) offset = offset > 0 ? letters.lastIndexOf(needle, offset - 1) : -1;
    else offset = letters.indexOf(needle, offset + 1);
  }
  return offset < 0 ? undefined : [from + offset, from + offset + needle.length];
}

/**
 * @param {Segment} segment
 * @param {Haystack} haystack
 * @param {number} start
 */
function hasWordBoundaries({ letters, startsWord, endsWord }, haystack, start) {
  return (
    !(startsWord && haystack.isInsideWord(start)) &&
    !(endsWord && haystack.isInsideWord(start + letters.length))
  );
}
