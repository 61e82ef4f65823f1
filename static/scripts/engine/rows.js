// Splits normalized text into rows, each of which is one message, one cause or one stack frame.
//
// The regular expressions run on the entire text, so each is anchored or bounded to limit
// backtracking.

import { isolateFrames } from "./frames.js";

/** Replaces both sentences that Python prints between chained tracebacks. */
export const TRACEBACK_LINK = "The above exception led to this one:";

const BOILERPLATE =
  /Traceback \(most recent call last\):|note: run with `RUST_BACKTRACE=.*|^ *```\w*$/gm;
const LINKING_SENTENCE =
  /(?:During handling of the above exception|The above exception was the direct)[^:]{0,60}:/g;
/** Matches the separator before a cause that is on the same line as its wrapper. */
const INLINE_CAUSE = /(?<=\S) {1,8}Caused by: |; nested exception is | ---> /g;
/** Runs of white space are truncated, which bounds backtracking in later patterns. */
const LONG_WHITESPACE = /([^\S\n]{60})[^\S\n]+/g;

/**
 * Returns the non-blank rows of `text`.
 * @param {string} text The result of the normalization stage.
 */
export function splitRows(text) {
  const separated = text
    .replace(LONG_WHITESPACE, "$1")
    .replace(BOILERPLATE, "\n")
    .replace(LINKING_SENTENCE, `\n${TRACEBACK_LINK}\n`)
    .replace(INLINE_CAUSE, "\nCaused by: ");
  const rows = isolateFrames(separated).split("\n");
  return rows.map((row) => row.trimEnd()).filter(Boolean);
}
