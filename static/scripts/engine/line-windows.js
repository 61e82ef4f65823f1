// Splits a paste into the windows in which messages are matched: single lines and adjacent pairs.

import { WORD, foldText, isAscii, findWordSpans } from "./words.js";

/** @import { CompactText, Span } from "./exact.js" */
/** @import { Line } from "./paste.js" */
/** @import { Word } from "./words.js" */

/** Matches hexadecimal ids and memory addresses, whose letters must not be tokenized as words. */
const HEX_ID = /(?<![\w-])(?:0x)?[0-9a-f][0-9a-f-]{11,}\b|(?<=-)[0-9a-f]{12,}\b/g;
/** Matches a date, a time, or the package of an exception class or a logger. */
const LOG_METADATA =
  /\d+(?:[:/-]\d\d){2}(?:[.,]\d+)?|(?<![\w.])(?:\w+\.){2,}(?=\w*(?:exception|error)\b|\w+ *(?:\]| - ))/g;
/** The number of characters on each side of a match that can belong to its outer values. */
const MAX_VALUE_LENGTH = 1000;

export class LineWindow {
  /** @type {Word[] | undefined} */
  #words;
  /** @type {string[] | undefined} */
  #keys;
  /** @type {number[] | undefined} */
  #sourceOffsets;
  /** @type {Map<string, LineWindow>} The results of `widenWindow`, by line range. */
  widerWindows = new Map();

  /** @param {Line[]} lines Consecutive lines of the paste. */
  constructor(lines) {
    this.lines = lines;
    this.text = lines.map((line) => line.text).join("\n");
    this.folded = foldText(this.text);
    /** @type {CompactText | undefined} */
    this.compact = undefined;
  }

  /** The folded text, with ids and metadata replaced by spaces, so that they load no shard. */
  get maskedText() {
    return this.folded
      .replace(HEX_ID, (id) => (/\d/.test(id) && /[a-f]/.test(id) ? " ".repeat(id.length) : id))
      .replace(LOG_METADATA, (metadata) => " ".repeat(metadata.length));
  }

  /** The words without offsets, which is sufficient for most log lines. */
  get keys() {
    return (this.#keys ??= this.maskedText.match(WORD) ?? []);
  }

  get words() {
    return (this.#words ??= findWordSpans(this.maskedText));
  }

  /**
   * Converts `position` in the folded text to an offset in the original text.
   * @param {number} position
   */
  toSourceOffset(position) {
    if (!this.#sourceOffsets) {
      const sourceOffsets = (this.#sourceOffsets = /** @type {number[]} */ ([]));
      let offset = 0;
      for (const character of isAscii(this.text) ? [] : this.text) {
        sourceOffsets.push(...Array(foldText(character).length).fill(offset));
        offset += character.length;
      }
    }
    return this.#sourceOffsets.length === 0
      ? position
      : (this.#sourceOffsets[position] ?? this.text.length);
  }

  /**
   * Converts `position` in the folded text to an offset from the start of the paste.
   * @param {number} position
   */
  toPasteOffset(position) {
    return this.lines[0].offset + this.toSourceOffset(position);
  }

  /**
   * Returns the original text for `span` of the folded text.
   * @param {Span} span
   */
  getSourceText([start, end]) {
    return this.text.slice(this.toSourceOffset(start), this.toSourceOffset(end));
  }

  /**
   * Returns the folded text before and after `span`, up to the nearest line breaks.
   * @param {Span} span
   */
  getLineAround([start, end]) {
    const before = this.folded.slice(Math.max(0, start - MAX_VALUE_LENGTH), start);
    const after = this.folded.slice(end, end + MAX_VALUE_LENGTH);
    return [before.slice(before.lastIndexOf("\n") + 1), after.split("\n", 1)[0]];
  }

  /** @param {number} position */
  getLineAt(position) {
    const offset = this.toPasteOffset(position);
    return this.lines.findLast((line) => line.offset <= offset) ?? this.lines[0];
  }
}

/**
 * Returns the windows of `lines`, most severe first. Repeated lines get a single window.
 * @param {Line[]} lines
 */
export function createLineWindows(lines) {
  // The cause of a failure is usually near the start or the end of a log.
  const middle = (lines.length - 1) / 2;
  const getDistanceFromMiddle = (/** @type {Line} */ line) => Math.abs(line.number - middle);
  const distinct = lines
    .filter((line) => line === line.repeats[0])
    .map(({ repeats }) =>
      repeats.reduce((deepest, line) => (line.depth > deepest.depth ? line : deepest)),
    )
    .sort(
      (a, b) =>
        b.level - a.level ||
        b.depth - a.depth ||
        getDistanceFromMiddle(b) - getDistanceFromMiddle(a),
    );
  const pairs = distinct.flatMap((line) => {
    const next = lines[line.number + 1];
    return next?.mayBeWrapped ? [[line, next]] : [];
  });
  return [...distinct.map((line) => [line]), ...pairs].map((group) => new LineWindow(group));
}

/**
 * Returns `lineWindow` extended on each side by up to `lineCount` adjacent lines, and then by up to
 * `wrappedCount` lines that can be the result of wrapping.
 * @param {LineWindow} lineWindow
 * @param {Line[]} lines
 * @param {number} lineCount
 * @param {number} wrappedCount
 */
export function widenWindow(lineWindow, lines, lineCount, wrappedCount) {
  const start = lineWindow.lines[0].number;
  let [first, last] = [start, start + lineWindow.lines.length - 1];
  /** @type {(line: Line | undefined, step: number) => boolean | undefined} */
  const continuesMessage = (line, step) =>
    step < lineCount ? line && lines[line.number - 1]?.row === line.row - 1 : line?.mayBeWrapped;
  for (let step = 0; step < lineCount + wrappedCount; step++) {
    if (continuesMessage(lines[first], step)) first--;
    if (continuesMessage(lines[last + 1], step)) last++;
  }
  if (last - first < lineWindow.lines.length) return lineWindow;
  const key = `${first} ${last}`;
  const widerWindow =
    lineWindow.widerWindows.get(key) ?? new LineWindow(lines.slice(first, last + 1));
  lineWindow.widerWindows.set(key, widerWindow);
  return widerWindow;
}
