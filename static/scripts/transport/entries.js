// The normalization stage, which a paste and a log both pass through before any matching. It removes
// the transport from the text, and groups the lines into entries. An entry is a line together with
// the stack frames and causes that follow it.
//
// src/lookup/log/transport/ is the Rust implementation, with the same module and function names.

import { CommentFilter } from "./comments.js";
import { decodeLine } from "./decode.js";
import { LineReader } from "./lines.js";
import { RECORD_START, THROWN_ERROR, WRAPPED_FRAME } from "./patterns.js";
import { TraceParser, isStackFrame } from "./traces.js";
import { countBytes } from "./utf8.js";

/** @import { LogLine } from "./decode.js" */

/**
 * One or more lines. `traceLength` is the number of bytes that were appended to the first line.
 * @typedef {LogLine & { traceLength: number }} RawEntry
 */

/** In bytes. Once a trace has reached this length, the next line starts a new entry. */
const MAX_TRACE_LENGTH = 64_000;
/** The maximum number of lines of an exception's message that are joined with its stack trace. */
export const MAX_MESSAGE_LINE_COUNT = 8;

export class EntryReader {
  lineReader = new LineReader((text, isPiece) => this.readLine(text, isPiece));
  commentFilter = new CommentFilter();
  traceParser = new TraceParser();
  /**
   * The last `MAX_MESSAGE_LINE_COUNT` entries can still change.
   * @type {RawEntry[]}
   */
  entries = [];

  /** @param {string} text The next part of the input. */
  writeText(text) {
    this.lineReader.writeText(text);
  }

  finish() {
    this.lineReader.endLine();
    for (const line of this.commentFilter.takeHeldLines()) this.addLine(line);
    return this.entries;
  }

  /**
   * @param {string} text
   * @param {boolean} isPiece
   */
  readLine(text, isPiece) {
    for (const line of decodeLine(text, isPiece))
      for (const visibleLine of this.commentFilter.filterLine(line)) this.addLine(visibleLine);
  }

  /** @param {LogLine} line */
  addLine(line) {
    const text = this.unwrapFrame(line.text);
    const { kind, content } = this.traceParser.parseLine(text);
    if (kind === "source") return;
    if (kind === "trace") this.joinMessageLines();
    const entry = this.entries.at(-1);
    if (kind === "trace" && entry && entry.traceLength < MAX_TRACE_LENGTH)
      appendLine(entry, content);
    else this.entries.push({ text: content, isChunk: line.isChunk, traceLength: 0 });
  }

  /**
   * If `text` completes a stack frame that a terminal wrapped, removes the entry with the start of
   * the frame and returns the entire frame. Otherwise returns `text`.
   * @param {string} text
   */
  unwrapFrame(text) {
    const { text: start = "", traceLength } = this.entries.at(-1) ?? {};
    if (traceLength !== 0 || !WRAPPED_FRAME.test(start) || isStackFrame(start)) return text;
    const frame = [start + text, `${start} ${text}`].find(isStackFrame);
    if (frame) this.entries.pop();
    return frame ?? text;
  }

  /** Joins the last entries if they are the lines of one exception's message. */
  joinMessageLines() {
    const recentEntries = this.entries.slice(-MAX_MESSAGE_LINE_COUNT);
    const start = recentEntries.findLastIndex(
      ({ text, traceLength }) =>
        traceLength > 0 ||
        THROWN_ERROR.test(text) ||
        RECORD_START.test(this.traceParser.stripPrefix(text)),
    );
    const entry = recentEntries[start];
    if (!entry || entry === this.entries.at(-1)) return;
    if (!THROWN_ERROR.test(entry.text.slice(entry.text.lastIndexOf("\n") + 1))) return;
    for (const { text } of this.entries.splice(start + 1 - recentEntries.length))
      appendLine(entry, this.traceParser.stripPrefix(text));
  }
}

/**
 * Returns `text` without its transport.
 * @param {string} text
 */
export function normalizeText(text) {
  const reader = new EntryReader();
  reader.writeText(text);
  return joinEntries(reader.finish());
}

/** @param {RawEntry[]} entries */
export function joinEntries(entries) {
  return entries.map(({ text }) => text).join("\n");
}

/**
 * @param {RawEntry} entry
 * @param {string} line
 */
function appendLine(entry, line) {
  entry.text += `\n${line}`;
  entry.traceLength += 1 + countBytes(line);
  entry.isChunk = false;
}
