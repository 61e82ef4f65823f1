// Splits a text stream into lines, and a long line into pieces of bounded length.

import { getPrefixLength } from "./utf8.js";

/** In bytes. A longer line is read in pieces, so that memory use is bounded. */
const MAX_PIECE_LENGTH = 64_000;

export class LineReader {
  /** The part of the current line that has been read so far. */
  pending = "";
  /** Whether a piece of the current line has already been emitted. */
  isSplit = false;

  /** @param {(text: string, isPiece: boolean) => void} onLine */
  constructor(onLine) {
    this.onLine = onLine;
  }

  /**
   * Calls `onLine` for each line that `text` completes. A lone carriage return also ends a line, as
   * in progress bar output.
   * @param {string} text
   */
  writeText(text) {
    for (const [index, part] of text.split(/[\r\n]+/).entries()) {
      if (index > 0) this.endLine();
      const pieces = wrapLine(this.pending + part, MAX_PIECE_LENGTH);
      this.pending = pieces.pop() ?? "";
      this.isSplit ||= pieces.length > 0;
      for (const piece of pieces) this.onLine(piece, true);
    }
  }

  endLine() {
    this.onLine(this.pending, this.isSplit);
    [this.pending, this.isSplit] = ["", false];
  }
}

/**
 * Splits `text` into pieces of at most `maxBytes`, before a space if there is one.
 * @param {string} text
 * @param {number} maxBytes
 */
export function wrapLine(text, maxBytes) {
  const pieces = [];
  for (let end; (end = getPrefixLength(text, maxBytes)) < text.length;) {
    const space = text.lastIndexOf(" ", end - 1);
    pieces.push(text.slice(0, space > 0 ? space : end));
    text = text.slice(space > 0 ? space : end);
  }
  return [...pieces, text];
}
