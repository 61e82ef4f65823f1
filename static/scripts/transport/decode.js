// Removes the transport that can be recognized in a single line: colors, known prefixes, borders,
// JSON envelopes and escapes. It also splits a log that was joined into one line.

import { unwrapEnvelope } from "./envelope.js";
import { unescapeLine } from "./escapes.js";
import { wrapLine } from "./lines.js";
import { COLOR_CODE, LINE_PREFIX, OBJECT_SEPARATOR, RECORD_SEPARATOR } from "./patterns.js";
import { exceedsByteLimit } from "./utf8.js";

/**
 * A line of program output, or a chunk of a long line.
 * @typedef {{ text: string, isChunk: boolean }} LogLine
 */

/** In bytes. A longer line is split into records, and a longer record is wrapped into chunks. */
const MAX_LINE_LENGTH = 3000;
/** In bytes. In an entire log on one line, a longer record can be several of an unknown format. */
const MAX_JOINED_RECORD_LENGTH = 250;

/**
 * Returns the non-blank lines of output that `text` transports.
 * @param {string} text A line without a line break.
 * @param {boolean} isPiece True if `text` is only a part of its line.
 * @returns {LogLine[]}
 */
export function decodeLine(text, isPiece) {
  const isLong = isPiece || exceedsByteLimit(text, MAX_LINE_LENGTH);
  if (!isLong) return unwrapLine(text).map((line) => ({ text: line, isChunk: false }));
  const records = splitLine(text, OBJECT_SEPARATOR)
    .flatMap(unwrapLine)
    .flatMap((line) => splitLine(line, RECORD_SEPARATOR));
  return records.flatMap((record) => {
    const content = stripDecoration(record);
    const isChunk = exceedsByteLimit(content, isPiece ? MAX_JOINED_RECORD_LENGTH : MAX_LINE_LENGTH);
    return content ? wrapLine(content, MAX_LINE_LENGTH).map((text) => ({ text, isChunk })) : [];
  });
}

/**
 * @param {string} text
 * @returns {string[]}
 */
function unwrapLine(text) {
  const line = stripDecoration(text.replace(COLOR_CODE, ""));
  const message = unwrapEnvelope(line);
  if (message !== undefined) return message.split(/[\r\n]/).flatMap(unwrapLine);
  const unescaped = unescapeLine(line);
  const lines = unescaped === line ? [line] : unescaped.split(/[\r\n]/).map(stripDecoration);
  return lines.filter(Boolean);
}

/**
 * Removes the known prefixes of `line`, and its trailing white space and border.
 * @param {string} line
 */
function stripDecoration(line) {
  for (let prefix; (prefix = LINE_PREFIX.exec(line));) line = line.slice(prefix[0].length);
  let end = line.length;
  while (end > 0 && /[\0- \xa0\u2500-\u257f]/.test(line[end - 1])) end--;
  return line.slice(0, end);
}

/**
 * Splits `text` after the first character of each match of `separator`.
 * @param {string} text
 * @param {RegExp} separator
 */
function splitLine(text, separator) {
  const starts = [0, ...Array.from(text.matchAll(separator), ({ index }) => index + 1)];
  return starts.map((start, index) => text.slice(start, starts[index + 1]));
}
