// Selects the error that one entry of an issue reports, for `faultbook import-issues`.

import { isConfident, sumPoints } from "./confidence.js";
import { parsePaste } from "./paste.js";
import { searchDocuments } from "./paste-search.js";
import { THRESHOLD } from "./weights.js";

/** @import { LogEntry } from "./entries.js" */
/** @import { SearchIndex } from "./index.js" */

/**
 * @typedef {object} EntryQuote
 * @property {string} [causeId] The id of the root cause, if its match is confident.
 * @property {string[]} wrapperIds The ids of the errors that wrap the root cause.
 * @property {boolean} isUnknown True if the entry has no documented error or no documented cause.
 */

/**
 * @param {SearchIndex} index
 * @param {LogEntry} entry
 * @returns {Promise<EntryQuote>}
 */
export async function findQuote(index, { text, candidates }) {
  const docs = await index.loadDocs(new Set(candidates));
  const { found, undocumentedLine } = searchDocuments(docs, parsePaste(text));
  // In a chain of causes, an uncertain root cause still makes the other errors wrappers.
  const cause = undocumentedLine
    ? undefined
    : found.find((scoredMatch) => isConfident(scoredMatch) || scoredMatch.line.chain.hasCause);
  const wrappers = found.filter(
    (scoredMatch) => scoredMatch !== cause && (cause || undocumentedLine),
  );
  return {
    causeId:
      cause && isConfident(cause) && sumPoints(cause) >= THRESHOLD.stored
        ? cause.doc.id
        : undefined,
    wrapperIds: wrappers.map(({ doc }) => doc.id),
    isUnknown: found.length === 0 || undocumentedLine !== undefined,
  };
}
