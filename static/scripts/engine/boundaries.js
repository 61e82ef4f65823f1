// Decides whether a position in a line is the start or end of a message, or is inside a sentence.

/** @import { LineWindow } from "./line-windows.js" */

/** Matches the delimiter after a log prefix or a symbol, or between the errors of a chain. */
const MESSAGE_DELIMITER =
  /(?:^|\n|\t| {2}|[:;.\]|>)!*×\u2010-\u2bff\ud800-\udfff-]\s|["'`“[(=:>\]])\s*$/;
/** Matches a timestamp or log level that only a space separates from the message. */
const LOG_PREFIX_END =
  /(?:\d:\d\d:\d\d[\d.,:]{0,10}z?|(?:^|[\s\d])(?:error|err|warn|warning|info|debug|fatal)) $/;
/** The number of characters on each side of a position that are examined. */
export const BOUNDARY_CONTEXT_LENGTH = 24;

/**
 * A capitalized word also starts a message, as after the logger's name in `libacme Cannot open`.
 * @param {LineWindow} lineWindow
 * @param {number} position
 */
export function isMessageStart(lineWindow, position) {
  if (/^ [A-Z][a-z]/.test(lineWindow.getSourceText([Math.max(0, position - 1), position + 2])))
    return true;
  const before = lineWindow.folded.slice(Math.max(0, position - BOUNDARY_CONTEXT_LENGTH), position);
  return MESSAGE_DELIMITER.test(before) || LOG_PREFIX_END.test(before);
}

/**
 * @param {string} folded
 * @param {number} position
 */
export function isMessageEnd(folded, position) {
  const after = folded.slice(position, position + BOUNDARY_CONTEXT_LENGTH);
  if (/["'`.!?)\]]/.test(folded[position - 1]) && after.startsWith(" ")) return true;
  // Loggers add `key=value`, and runtimes add `at /app/a.rb` or `in /app/a.php`.
  return (
    !/^[ .]?[a-z0-9]|^, [a-z]+ (?![a-z]+:)/.test(after) ||
    /^ (?:[\w.]+=|(?:at|in) \S*[/\\.])/.test(after)
  );
}
