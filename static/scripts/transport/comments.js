// Removes HTML comments, such as an issue template's `<!-- for example: disk full -->`, which the
// issue does not display. Comments in code fences are displayed, so they are kept.

import { COMMENT_OR_FENCE } from "./patterns.js";

/** @import { LogLine } from "./decode.js" */

/** If `-->` does not follow within this number of lines, `<!--` is ordinary text. */
const MAX_COMMENT_LINE_COUNT = 100;

export class CommentFilter {
  isFenced = false;
  /**
   * The lines since the start of a comment that has not ended.
   * @type {LogLine[]}
   */
  heldLines = [];

  /**
   * Returns the lines that are known to be visible after `line` has been read.
   * @param {LogLine} line
   */
  filterLine(line) {
    if (this.heldLines.length === 0) {
      const delimiter = COMMENT_OR_FENCE.exec(line.text)?.[0];
      const isComment = delimiter?.endsWith("<!--");
      if (delimiter && !isComment) this.isFenced = !this.isFenced;
      if (!isComment || this.isFenced) return [line];
    }
    this.heldLines.push(line);
    const end = line.text.indexOf("-->");
    if (end < 0) return this.heldLines.length < MAX_COMMENT_LINE_COUNT ? [] : this.takeHeldLines();
    // An arrow inside a later line, as in `RUNNING --> STOPPED`, does not end a comment.
    const [first, remainder] = [this.heldLines[0], line.text.slice(end + "-->".length)];
    if (remainder && first !== line) return this.takeHeldLines();
    this.heldLines = [];
    const text = first.text.slice(0, first.text.indexOf("<!--")) + remainder;
    return text ? [{ ...first, text }] : [];
  }

  takeHeldLines() {
    return this.heldLines.splice(0);
  }
}
