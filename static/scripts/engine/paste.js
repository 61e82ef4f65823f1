// Parses a paste into text lines and stack frames.

import { PYTHON_FRAME, RECORD_START, TRACE_DECORATION } from "../transport/patterns.js";
import { isStackFrame } from "../transport/traces.js";
import { CauseTracker, THROWN_DEPTH } from "./causes.js";
import { FrameIndex, parseFrames } from "./frames.js";
import { TRACEBACK_LINK, splitRows } from "./rows.js";

/** @import { Chain } from "./causes.js" */
/** @import { Frame } from "./frames.js" */

/**
 * @typedef {object} Line
 * @property {string} text
 * @property {number} number The index among the text lines.
 * @property {number} row The index among all rows, including stack frames.
 * @property {number} offset The start offset, counting only text lines.
 * @property {number} depth The depth in its chain of causes.
 * @property {Chain} chain
 * @property {boolean} mayBeWrapped True if the line can continue the message of the previous line.
 * @property {Line} [causeLine] The line of the cause whose message this line continues.
 * @property {number} level A value of `LINE_LEVEL`.
 * @property {Line[]} repeats All lines that are equal apart from timestamps and ids, including this
 *   one.
 */
/** @typedef {{ lines: Line[], frames: FrameIndex, containsName: (name: string) => boolean }} Paste */

/** The severity of a line. */
export const LINE_LEVEL = { info: 0, warning: 1, plain: 2, failure: 3 };

/** Matches a `raise` or `throw` statement, unless a flattened trace has the error after it. */
const ECHOED_SOURCE = /\b(?:raise|throw new) [\w.\\]{1,200}\((?!.*(?:Error|Exception): )/;
const FAILURE =
  /error|exception|fatal|panic|fail|severe|critical|denied|cannot|unable|invalid|refused|\berro?\b/i;
const WARNING = /^.{0,80}?(?:\bWARN(?:ING)?\b|level"?[=:] ?"?warn)/;
/** A tool can forward the errors of another at its own level, as in `[DEBUG] [ERROR] …`. */
const ERROR_LEVEL = /\[(?:ERROR|FATAL)\]/;
const INFORMATIONAL = /^.{0,80}?(?:\b(?:INFO|DEBUG|TRACE)\b|level"?[=:] ?"?(?:info|debug)\b)/;
/**
 * Matches times, dates, IP addresses and ids. It excludes the digits of `API-06` and `status 503`,
 * which can be part of a message.
 */
const VARIABLE_TOKEN = /(?<!\d)\d+(?:[:.,/-]\d+)+|\d{6,}|\b[0-9a-f]{12,}\b/g;

/**
 * @param {string} text The result of the normalization stage.
 * @returns {Paste}
 */
export function parsePaste(text) {
  /** @type {Line[]} */
  const lines = [];
  /** @type {Frame[]} */
  const frames = [];
  const rows = splitRows(text);
  const causes = new CauseTracker();
  let offset = 0;
  rows.forEach((text, row) => {
    // An echoed `raise` statement is skipped, unless the paste ends before the error is printed.
    if (ECHOED_SOURCE.test(text) && row < rows.length - 1) return;
    const lastFrame = frames.at(-1);
    const endsTraceback = Boolean(
      lastFrame?.precedesError && lastFrame.row > (lines.at(-1)?.row ?? -1),
    );
    const isInTrace = isStackFrame(text) || PYTHON_FRAME.test(text);
    frames.push(...parseFrames(text, row, isInTrace));
    if (text === TRACEBACK_LINK) return causes.linkNextError();
    if (isInTrace || TRACE_DECORATION.test(text)) return;
    const { depth, chain, isRoot } = causes.classifyLine(text, endsTraceback);
    const previous = lines.at(-1);
    const mayBeWrapped = previous?.row === row - 1 && !RECORD_START.test(text);
    /** @type {Line} */
    const line = {
      text,
      number: lines.length,
      row,
      offset,
      depth,
      chain,
      mayBeWrapped,
      level: detectLevel(text, depth),
      repeats: [],
    };
    if (mayBeWrapped && depth === 0)
      line.causeLine = previous.depth > THROWN_DEPTH ? previous : previous.causeLine;
    if (isRoot) chain.root = line;
    lines.push(line);
    offset += text.length + 1;
  });
  groupRepeats(lines);
  return { lines, frames: new FrameIndex(frames), containsName: createNameMatcher(text) };
}

/**
 * @param {string} text
 * @param {number} depth
 */
function detectLevel(text, depth) {
  if (depth > THROWN_DEPTH) return LINE_LEVEL.failure;
  if (INFORMATIONAL.test(text) && !ERROR_LEVEL.test(text)) return LINE_LEVEL.info;
  if (WARNING.test(text)) return LINE_LEVEL.warning;
  return depth > 0 || FAILURE.test(text) ? LINE_LEVEL.failure : LINE_LEVEL.plain;
}

/** @param {Line[]} lines */
function groupRepeats(lines) {
  /** @type {Map<string, Line[]>} */
  const groups = new Map();
  for (const line of lines) {
    const template = lines.length > 1 ? line.text.replace(VARIABLE_TOKEN, "") : "";
    line.repeats = groups.get(template) ?? [];
    line.repeats.push(line);
    groups.set(template, line.repeats);
  }
}

/**
 * Returns a predicate that tests whether `text`, including its frames, has a name as a whole word.
 * @param {string} text
 */
function createNameMatcher(text) {
  /** @type {Set<string> | undefined} */
  let names;
  return (/** @type {string} */ name) =>
    (names ??= new Set(text.toLowerCase().match(/[\w-]+/g))).has(name.toLowerCase());
}
