// Searches the entries of a long log independently, and merges the results.

import { toAnswer } from "./answer.js";
import { compareStatements } from "./root-cause.js";
import { isBetterOccurrence } from "./selection.js";
import { createFilter, findHiddenErrors } from "./filters.js";
import { parsePaste } from "./paste.js";
import { searchDocuments } from "./paste-search.js";

/** @import { Answer } from "./answer.js" */
/** @import { SearchIndex } from "./index.js" */
/** @import { SearchOptions } from "./main.js" */
/** @import { Line } from "./paste.js" */
/** @import { Statement } from "./root-cause.js" */
/** @import { LineMatch } from "./matches.js" */

/**
 * @typedef {object} LogEntry
 * @property {string} text A log line with its continuation lines.
 * @property {number} count The number of occurrences in the log.
 * @property {number[]} candidates The document number of each occurrence that the filter found.
 */
/** @typedef {SearchOptions & { onProgress?: (completedCount: number) => unknown }} LogOptions */
/**
 * `unknown` lists the indexes of entries with no documented error or an undocumented root cause.
 * @typedef {Answer & { unknown: number[] }} LogAnswer
 */

/**
 * @param {SearchIndex} index
 * @param {LogEntry[]} entries
 * @param {LogOptions} options
 * @returns {Promise<LogAnswer>}
 */
export async function searchEntries(index, entries, options) {
  const { isAllowed } = await createFilter(index, options);
  /** @type {Map<string, LineMatch & { count: number, position: number }>} */
  const errors = new Map();
  let position = 0;
  const unknown = [];
  const hiddenIds = [];
  /** @type {Map<string, Line>} Maps the id of a wrapper error to its undocumented cause. */
  const undocumentedCauses = new Map();
  for (const [entryIndex, { text, count, candidates }] of entries.entries()) {
    const [docs, paste] = [await index.loadDocs(new Set(candidates)), parsePaste(text)];
    const selection = searchDocuments(docs, paste);
    const allowedDocs = docs.filter(({ number }) => isAllowed(number));
    const { found } =
      allowedDocs.length < docs.length ? searchDocuments(allowedDocs, paste) : selection;
    hiddenIds.push(...findHiddenErrors({ matches: found }, { matches: selection.found }).hiddenIds);
    for (const scoredMatch of found) {
      const previous = errors.get(scoredMatch.doc.id);
      const total = (previous?.count ?? 0) + count * countOwnOccurrences(scoredMatch, candidates);
      const isBetter = !previous || isBetterOccurrence(scoredMatch, previous);
      errors.set(scoredMatch.doc.id, {
        ...(isBetter ? { ...scoredMatch, position: position++ } : previous),
        count: total,
      });
    }
    if (found.length === 0 || selection.undocumentedLine) unknown.push(entryIndex);
    if (found.length > 0 && selection.undocumentedLine)
      undocumentedCauses.set(found[0].doc.id, selection.undocumentedLine);
    await options.onProgress?.(entryIndex + 1);
  }
  const matches = [...errors.values()].sort(compareByPriority);
  const undocumentedLine = undocumentedCauses.get(matches[0]?.doc.id);
  const answer = await toAnswer(
    index,
    { matches, isKeywordQuery: false, undocumentedLine, hiddenIds },
    options,
  );
  return { ...answer, unknown };
}

/**
 * The text of an entry can include occurrences that are counted with an adjacent entry.
 * @param {LineMatch} scoredMatch
 * @param {number[]} candidates
 */
function countOwnOccurrences({ doc, count = 1 }, candidates) {
  return Math.min(count, candidates.filter((number) => number === doc.number).length);
}

/**
 * Orders errors as in a paste. Ties keep the order of the entries, and of the errors within each.
 * @param {LineMatch & { position: number }} a
 * @param {LineMatch & { position: number }} b
 */
function compareByPriority(a, b) {
  return compareStatements(toStatement(a), toStatement(b)) || a.position - b.position;
}

/**
 * @param {LineMatch} error
 * @returns {Statement}
 */
function toStatement(error) {
  return { line: error.line.causeLine ?? error.line, lastRow: error.lastRow, errors: [error] };
}
