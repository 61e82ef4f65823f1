// Normalizes text for the filter by keeping only its folded letters and digits. For example,
// `Can't open "Café"` becomes `cantopencafe`.

import { countBelow } from "../engine/dictionary.js";
import { foldText, isAscii } from "../engine/words.js";
import { joinEntries } from "../transport/entries.js";
import { RECORD_START } from "../transport/patterns.js";

/** @import { RawEntry } from "../transport/entries.js" */

/** @typedef {[start: number, end: number]} Span */

/** The number of entries on each side of an entry that a message can span. */
export const CONTEXT_ENTRY_COUNT = 16;

/** The text of consecutive log entries, and its normalized form. */
export class Haystack {
  /** @param {RawEntry[]} entries */
  constructor(entries) {
    this.entries = entries;
    this.text = joinEntries(entries);
    this.letters = extractLetters(this.text);
    /** For each byte of `letters`, the offset of its source character in `text`. */
    this.textOffsets = computeTextOffsets(this.text, this.letters.length);
    /** The offset of each entry in `text`, followed by the offset that a next entry would have. */
    this.entryStarts = [0];
    for (const [index, { text }] of entries.entries())
      this.entryStarts.push(this.entryStarts[index] + text.length + 1);
  }

  /**
   * Converts a non-empty span of `letters` to the corresponding span of `text`.
   * @param {Span} letterSpan
   * @returns {Span}
   */
  getTextSpan([start, end]) {
    const lastOffset = this.textOffsets[end - 1];
    const isSurrogatePair = Number(this.text.codePointAt(lastOffset)) > 0xffff;
    return [this.textOffsets[start], lastOffset + (isSurrogatePair ? 2 : 1)];
  }

  /**
   * Returns the span of `letters` for the entries from `first` to `last`.
   * @param {number} first
   * @param {number} last
   * @returns {Span}
   */
  getLetterSpan(first, last) {
    const { textOffsets, entryStarts } = this;
    return [
      countBelow(textOffsets, entryStarts[first]),
      countBelow(textOffsets, entryStarts[last + 1]),
    ];
  }

  /** @param {number} textOffset */
  getEntryIndex(textOffset) {
    return countBelow(this.entryStarts, textOffset + 1) - 1;
  }

  /**
   * Returns the first and last entry that can be lines of the same message as entry `index`: those
   * within `lineCount`, and beyond them up to the start of another log record.
   * @param {number} index
   * @param {number} lineCount
   */
  findWrappedEntries(index, lineCount) {
    const { entries } = this;
    const lowest = Math.max(0, index - CONTEXT_ENTRY_COUNT);
    const highest = Math.min(entries.length - 1, index + CONTEXT_ENTRY_COUNT);
    let [first, last] = [Math.max(lowest, index - lineCount), Math.min(highest, index + lineCount)];
    while (first > lowest && !RECORD_START.test(entries[first].text)) first--;
    while (last < highest && !RECORD_START.test(entries[last + 1].text)) last++;
    return [first, last];
  }

  /**
   * Returns entry `index` after a line break if it can continue the previous line, or else "".
   * @param {number} index
   */
  getWrappedLine(index) {
    const [previous, entry] = [this.entries[index - 1], this.entries[index]];
    const isWrapped =
      entry && previous.traceLength + entry.traceLength === 0 && !RECORD_START.test(entry.text);
    return isWrapped ? `\n${entry.text}` : "";
  }

  /**
   * Returns whether the letter at `offset` in `letters` continues a word of ASCII letters or digits.
   * @param {number} offset
   */
  isInsideWord(offset) {
    const textOffset = this.textOffsets[offset] ?? this.text.length;
    return (
      isAsciiAlphanumeric(this.text.charCodeAt(textOffset - 1)) &&
      isAsciiAlphanumeric(this.text.charCodeAt(textOffset))
    );
  }
}

/**
 * Returns the folded letters and digits of `text`, with one character for each UTF-8 byte.
 * @param {string} text
 */
export function extractLetters(text) {
  const letters = text.replace(/[^A-Za-z0-9\x80-\uffff]+/g, "");
  if (isAscii(letters)) return letters.toLowerCase();
  return letters.replace(/[\x80-\uffff]+|[A-Z]+/g, (run) =>
    unescape(encodeURIComponent(foldText(run).replace(/[^\p{Alphabetic}\p{N}]+/gu, ""))),
  );
}

/**
 * @param {string} text
 * @param {number} letterCount
 */
function computeTextOffsets(text, letterCount) {
  const offsets = new Uint32Array(letterCount);
  for (let offset = 0, length = 0; offset < text.length; offset++) {
    const codePoint = /** @type {number} */ (text.codePointAt(offset));
    if (isAsciiAlphanumeric(codePoint)) offsets[length++] = offset;
    else if (codePoint >= 0x80)
      offsets.fill(
        offset,
        length,
        (length += extractLetters(String.fromCodePoint(codePoint)).length),
      );
  }
  return offsets;
}

/** @param {number} codePoint */
function isAsciiAlphanumeric(codePoint) {
  const lowerCase = codePoint | 0x20;
  return (codePoint >= 0x30 && codePoint <= 0x39) || (lowerCase >= 0x61 && lowerCase <= 0x7a);
}
