// Extracts the placeholder values of an exact match.

/** @import { Span } from "./exact.js" */
/** @import { PrintedForm } from "./forms.js" */
/** @import { LineWindow } from "./line-windows.js" */

/** Matches what follows a message: a log column, a source location, or a Ruby exception class. */
const RUNTIME_SUFFIX =
  /(?<=\S)\t| at \S{0,200}\/\S{1,200}:\d| in \S{1,300}\.php(?::| on line )\d| \([\w:]*(?:error|exception)\)$/;
const LOG_PREFIX = /^[^]*(?:\n|\t|: | - |\] |=")/;

/**
 * Returns the value of each placeholder, and the range of the message in the folded
 * text. A value at the start or end of the message extends to the nearest log delimiter.
 * @param {PrintedForm} form
 * @param {Span[]} spans The range of each segment of `form`.
 * @param {LineWindow} lineWindow
 */
export function extractValues({ parts, segments }, spans, lineWindow) {
  let [, valueStart] = spans[spans.length - 1];
  // A terminal can wrap the line at the space before the last value.
  if (
    /\s$/.test(parts.at(-3) ?? "") &&
    parts.at(-1) === "" &&
    lineWindow.folded[valueStart] === "\n"
  )
    valueStart++;
  const [before, after] = lineWindow.getLineAround([spans[0][0], valueStart]);
  const leadingValue = segments[0].part > 0 ? extractFirstValue(before) : "";
  const trailingValue =
    segments[segments.length - 1].part < parts.length - 1 ? extractLastValue(before, after) : "";
  const [start, end] = [spans[0][0] - leadingValue.length, valueStart + trailingValue.length];

  /** @type {string[]} */
  const values = [];
  for (let gap = 0; gap <= segments.length; gap++) {
    const placeholderCount =
      ((segments[gap]?.part ?? parts.length - 1) - (segments[gap - 1]?.part ?? 0)) / 2;
    const text = lineWindow.getSourceText([spans[gap - 1]?.[1] ?? start, spans[gap]?.[0] ?? end]);
    values.push(...splitAdjacentValues(text.trim(), placeholderCount));
  }
  return { values, start, end };
}

/** @param {string} before */
function extractFirstValue(before) {
  return before.slice(LOG_PREFIX.exec(before.replace(/(?<![\s:-])[\s:-]+$/, ""))?.[0].length ?? 0);
}

/**
 * Returns `after`, up to the quote that encloses the message or a suffix added by the runtime.
 * @param {string} before
 * @param {string} after
 */
function extractLastValue(before, after) {
  const quote = ['"', "`", "'"].find(
    (quote) =>
      before.split(quote).length % 2 === 0 &&
      /^$|[\s=:[({,]/.test(before[before.lastIndexOf(quote) - 1] ?? ""),
  );
  const unquoted = quote ? after.split(new RegExp(`${quote}(?=[\\s,.}\\])]|$)`))[0] : after;
  return unquoted.split(RUNTIME_SUFFIX)[0];
}

/**
 * Splits `text` among `placeholderCount` adjacent placeholders. The last one gets the remainder.
 * @param {string} text
 * @param {number} placeholderCount
 */
function splitAdjacentValues(text, placeholderCount) {
  const words = text.split(" ");
  return Array.from({ length: placeholderCount }, (_, placeholderIndex) =>
    placeholderIndex < placeholderCount - 1
      ? (words[placeholderIndex] ?? "")
      : words.slice(placeholderIndex).join(" "),
  );
}
