// Orders the errors of a paste with the root cause first.

import { isConfident, sumPoints } from "./confidence.js";
import { LINE_LEVEL } from "./paste.js";

/** @import { Line } from "./paste.js" */
/** @import { LineMatch } from "./matches.js" */

/**
 * The errors that are printed as one message, such as a wrapper and its inner error.
 * @typedef {{ line: Line, lastRow: number, errors: LineMatch[] }} Statement
 */

/**
 * Java and Rust print the root cause deepest in the chain, and Python and plain logs print it first.
 * @param {LineMatch[]} errors
 */
export function orderByRootCause(errors) {
  const statements = groupStatements(errors);
  for (const statement of statements) statement.errors = orderInnermostFirst(statement.errors);
  return statements.sort(compareStatements).flatMap((statement) => statement.errors);
}

/**
 * @param {Statement} a
 * @param {Statement} b
 */
export function compareStatements(a, b) {
  return (
    Number(b.errors[0].startsAtBoundary) - Number(a.errors[0].startsAtBoundary) ||
    getSeverityRank(b.line) - getSeverityRank(a.line) ||
    b.line.depth - a.line.depth ||
    Number(a.errors[0].match === "code") - Number(b.errors[0].match === "code")
  );
}

/**
 * Groups the `errors` whose rows overlap, in text order.
 * @param {LineMatch[]} errors
 */
function groupStatements(errors) {
  /** @type {Statement[]} */
  const statements = [];
  for (const error of errors.toSorted((a, b) => a.start - b.start)) {
    const [line, lastRow] = [error.line.causeLine ?? error.line, error.lastRow];
    const previous = statements.at(-1);
    if (previous && line.row <= previous.lastRow) {
      previous.errors.push(error);
      previous.lastRow = Math.max(previous.lastRow, lastRow);
    } else statements.push({ line, lastRow, errors: [error] });
  }
  return statements;
}

/**
 * A wrapper or a code's description precedes the message that it contains. That message is first,
 * unless it is generic: its wrapper has more than twice its confidence, or only that is confident.
 * @param {LineMatch[]} errors
 */
function orderInnermostFirst(errors) {
  const wrappers = errors.filter(({ values }) => values.length > 0);
  const minPoints = Math.max(...wrappers.map((error) => sumPoints(error))) / 2;
  const isInformative = (/** @type {LineMatch} */ error) =>
    error.match !== "code" &&
    sumPoints(error) >= minPoints &&
    (error.match === "similar" || isConfident(error) || !wrappers.some(isConfident));
  return errors.toSorted(
    (a, b) =>
      Number(isInformative(b)) - Number(isInformative(a)) ||
      b.start - a.start ||
      a.spans[0][0] - b.spans[0][0],
  );
}

/**
 * Returns the line's level. A plain line ranks as a failure, because many errors have no marker.
 * @param {Line} line
 */
function getSeverityRank(line) {
  return Math.min(line.level, LINE_LEVEL.plain);
}
