// Tracks exception chains: assigns each line of a paste to a chain and a depth.

import { PYTHON_EXCEPTION, RECORD_START } from "../transport/patterns.js";

/** @import { Line } from "./paste.js" */

/**
 * An error with the errors that caused it.
 * @typedef {object} Chain
 * @property {boolean} hasCause True if the chain has more than one error.
 * @property {Line} [root] The line of its deepest cause.
 */

const EXCEPTION = /\w(?:Exception|Error)\b ?[:：]|\bpanic(?:ked)?\b/;
const CAUSE = /\bcaused[ _]by"? ?:|^\W{0,80}caused by\b|\[cause\]:/i;
/** Rust lists its causes under one heading. */
const CAUSE_LIST_HEADING = /(?:caused by|^error):$/i;
const NUMBERED_CAUSE = /^\s+\d+: /;
const JSON_REASON = /^\s*"(?:reason|message)" ?:/;
/**
 * Ruby prints a cause in the same format as the error: ``a.rb:3:in `f': no lease (LeaseError)``.
 */
const RUBY_LOCATION = /:\d+:in [`']/;
const RUBY_CLASS = /\([\w:]+\)$/;

/** The depth of a thrown error. It ranks above a log line (0) and below a cause (1 or more). */
export const THROWN_DEPTH = 0.5;
const SUPPRESSED_DEPTH = -1;

export class CauseTracker {
  /** @type {Chain} */
  chain = { hasCause: false };
  depth = 0;
  previousLine = "";
  hasRubyError = false;
  isNextLinked = false;
  /** The indentation of the "Suppressed:" that the current lines are under. */
  suppressedIndent = Infinity;

  /**
   * Adds the next error to the current chain as a wrapper, because Python prints the cause first.
   */
  linkNextError() {
    this.isNextLinked = true;
  }

  /**
   * @param {string} line The next text line. Lines must be passed in order.
   * @param {boolean} endsTraceback True if `line` follows a Python frame.
   * @returns {{ depth: number, chain: Chain, isRoot: boolean }}
   *   The last line of a chain with `isRoot` is its root cause.
   */
  classifyLine(line, endsTraceback) {
    if (this.isSuppressed(line))
      return { depth: SUPPRESSED_DEPTH, chain: this.chain, isRoot: false };
    const isRubyError = RUBY_LOCATION.test(line) && RUBY_CLASS.test(line);
    const isCause =
      CAUSE.test(line) || this.isListedCause(line) || (isRubyError && this.hasRubyError);
    this.previousLine = line;
    this.hasRubyError ||= isRubyError;
    if (isCause) {
      const isRoot = !CAUSE_LIST_HEADING.test(line);
      // The first line under a bare "Error:" is the error itself.
      this.chain.hasCause ||= CAUSE.test(line) || isRubyError || this.depth > 0;
      return { depth: ++this.depth, chain: this.chain, isRoot };
    }
    if (JSON_REASON.test(line))
      return { depth: this.depth, chain: this.chain, isRoot: this.depth > 0 };
    if (isRubyError || EXCEPTION.test(line) || (endsTraceback && PYTHON_EXCEPTION.test(line)))
      return this.startThrownError();
    if (RECORD_START.test(line) && !this.isNextLinked) this.chain = { hasCause: false };
    return { depth: 0, chain: this.chain, isRoot: false };
  }

  /**
   * Resets the depth for a new stack trace, so that a repeated trace is not deeper than the first.
   */
  startThrownError() {
    const isLinked = this.isNextLinked && this.chain.root !== undefined;
    if (isLinked) this.chain.hasCause = true;
    else this.chain = { hasCause: false };
    [this.depth, this.isNextLinked] = [0, false];
    return { depth: THROWN_DEPTH, chain: this.chain, isRoot: !isLinked };
  }

  /** @param {string} line */
  isListedCause(line) {
    return (
      CAUSE_LIST_HEADING.test(this.previousLine) ||
      (this.depth > 0 && NUMBERED_CAUSE.test(this.previousLine) && NUMBERED_CAUSE.test(line))
    );
  }

  /** @param {string} line */
  isSuppressed(line) {
    const indent = line.search(/\S/);
    const isSuppressed =
      line.includes("Suppressed:") || (indent >= this.suppressedIndent && CAUSE.test(line));
    this.suppressedIndent = isSuppressed
      ? Math.max(1, Math.min(indent, this.suppressedIndent))
      : Infinity;
    return isSuppressed;
  }
}

/**
 * Returns the line of the deepest cause, if no documented error was found in it.
 * @param {Line[]} lines
 * @param {Line[]} documented The lines in which errors were found, the likely root cause first.
 * @returns {Line | undefined}
 */
export function findUndocumentedCause(lines, documented) {
  const chain = documented[0]?.chain ?? lines.find((line) => line.chain.hasCause)?.chain;
  const root = chain?.hasCause ? chain.root : undefined;
  if (!root) return undefined;
  const found = new Set(documented.map((line) => line.repeats));
  // The message of the cause can continue or start on the following lines.
  for (let lineIndex = root.number; !found.has(lines[lineIndex].repeats); lineIndex++) {
    const next = lines[lineIndex + 1];
    if (next?.row !== lines[lineIndex].row + 1 || next.depth !== 0 || next.chain !== chain)
      return root;
  }
  return undefined;
}
