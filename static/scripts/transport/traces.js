// Recognizes the lines that continue a stack trace, under any prefix that the lines repeat.

import { measureCommonPrefix } from "./prefix.js";
import {
  CAUSE_HEADER,
  CHAINED_CAUSE,
  LOCATION_SUFFIX,
  NUMBERED_ITEM,
  NUMBERED_SOURCE,
  PHRASE,
  PYTHON_EXCEPTION,
  PYTHON_FRAME,
  RAISE_STATEMENT,
  RECORD_START,
  STACK_FRAME,
  STRING_LITERAL,
  TRACE_DECORATION,
} from "./patterns.js";
import { exceedsByteLimit } from "./utf8.js";

/** In bytes. A longer line is never a stack frame, which bounds backtracking. */
const MAX_FRAME_LENGTH = 600;

/**
 * - `record`: the line starts a new entry.
 * - `trace`: the line continues the current entry.
 * - `source`: the line is source code or is blank, and is not output.
 * @typedef {"record" | "trace" | "source"} LineKind
 */

export class TraceParser {
  previousLine = "";
  /** The repeated prefix of the last line of a trace. */
  prefix = "";
  /** The previous line without `prefix`, if it was part of a trace, or else the entire line. */
  previousContent = "";
  /** The indentation of the last Python frame, or -1 once its exception has been read. */
  pythonIndent = -1;

  /**
   * Returns the kind of `line`, and its text without the repeated prefix if it continues a trace.
   * @param {string} line
   * @returns {{ kind: LineKind, content: string }}
   */
  parseLine(line) {
    const stripped = this.stripPrefix(line);
    const traceLine = this.findTraceLine(line, stripped);
    const kind = this.classifyContent(traceLine ?? stripped, traceLine !== undefined);
    this.previousLine = line;
    const content = kind === "record" ? line : (traceLine ?? stripped);
    if (kind === "source") return { kind, content };
    this.previousContent = content;
    const frameStart = content.search(PYTHON_FRAME);
    if (frameStart >= 0) {
      // The first line of a paste can be a frame, and then no other line has shown its prefix.
      if (kind === "record") this.prefix = line.slice(0, frameStart);
      this.pythonIndent = measureIndent(this.stripPrefix(line));
    } else if (kind === "record" || PYTHON_EXCEPTION.test(content)) this.pythonIndent = -1;
    return { kind, content };
  }

  /** @param {string} line */
  stripPrefix(line) {
    return line.slice(measureCommonPrefix(line, this.prefix));
  }

  /**
   * Returns `line` without its prefix if that has the syntax of a trace, and stores the prefix.
   * @param {string} line
   * @param {string} stripped `line` without the stored prefix.
   */
  findTraceLine(line, stripped) {
    const remainder = line.slice(measureCommonPrefix(line, this.previousLine));
    const traceLine = [...new Set([line, stripped, remainder])].find(isTraceLine);
    const prefix =
      traceLine === undefined ? undefined : line.slice(0, line.length - traceLine.length);
    if (prefix === undefined || PHRASE.test(prefix)) return undefined;
    this.prefix = prefix;
    return traceLine;
  }

  /**
   * @param {string} content
   * @param {boolean} hasTraceSyntax
   * @returns {LineKind}
   */
  classifyContent(content, hasTraceSyntax) {
    if (!content) return "source";
    if (hasTraceSyntax) {
      if (!NUMBERED_SOURCE.test(content)) return "trace";
      return isSourceExcerpt(content, this.previousContent) ? "source" : "record";
    }
    const previous = this.previousContent;
    if (this.pythonIndent >= 0 && !RECORD_START.test(content)) {
      const isIndented = measureIndent(content) > this.pythonIndent;
      if (isIndented && !RAISE_STATEMENT.test(content)) return "source";
      if (isIndented || PYTHON_EXCEPTION.test(content) || PYTHON_FRAME.test(previous))
        return "trace";
    }
    const isListed =
      NUMBERED_ITEM.test(content) && (NUMBERED_ITEM.test(previous) || isStackFrame(previous));
    return isListed || CAUSE_HEADER.test(previous) ? "trace" : "record";
  }
}

/** @param {string} line */
export function isStackFrame(line) {
  return !exceedsByteLimit(line, MAX_FRAME_LENGTH) && STACK_FRAME.test(line);
}

/** @param {string} line */
function isTraceLine(line) {
  return (
    isStackFrame(line) ||
    TRACE_DECORATION.test(line) ||
    CHAINED_CAUSE.test(line) ||
    NUMBERED_SOURCE.test(line)
  );
}

/**
 * A log can number its lines too, so an excerpt must follow a location or have a string literal.
 * @param {string} line A numbered line.
 * @param {string} previous The last line of output.
 */
function isSourceExcerpt(line, previous) {
  const followsLocation = previous.search(LOCATION_SUFFIX) >= 0 || PYTHON_FRAME.test(previous);
  return !RECORD_START.test(line) && (followsLocation || STRING_LITERAL.test(line));
}

/** @param {string} line */
function measureIndent(line) {
  return line.search(/[^ \t]|$/);
}
