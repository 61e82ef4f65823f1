// Searches a paste: loads the candidate documents and matches each against its line window.

import { findCandidates } from "./candidates.js";
import { CHUNKS_PER_WINDOW, selectChunks } from "./chunks.js";
import { meetsThreshold } from "./confidence.js";
import { selectErrors } from "./selection.js";
import { addCodeSignals, findCodeTokens, findByCode, matchCodeToken } from "./codes.js";
import { createLineWindows } from "./line-windows.js";
import { createListMatch, matchDocument } from "./matches.js";
import { foldText } from "./words.js";

/** @import { Candidate, Filter } from "./candidates.js" */
/** @import { SelectedMatches } from "./selection.js" */
/** @import { CodeToken } from "./codes.js" */
/** @import { Term } from "./dictionary.js" */
/** @import { Doc, SearchIndex } from "./index.js" */
/** @import { LineWindow } from "./line-windows.js" */
/** @import { Paste } from "./paste.js" */
/** @import { LineMatch, ScoredMatch } from "./matches.js" */

/** The number of pages per code that are loaded and compared with the stack frames. */
const MAX_DOCS_PER_CODE = 10;
/** Limits for a search by stack frame alone: the line distance, and the number of chunks loaded. */
const NEARBY_LIMITS = { lines: 30, chunks: 16 };

/**
 * @param {SearchIndex} index
 * @param {Paste} paste
 * @param {Filter} isAllowed
 * @returns {Promise<SelectedMatches & { codeDocs: number[] }>}
 *   `codeDocs` contains every document whose code occurs in the text.
 */
export async function searchPaste(index, paste, isAllowed) {
  const lineWindows = createLineWindows(paste.lines);
  const codes = findCodeTokens(getDistinctLines(lineWindows));
  const [terms, codeTerms] = await Promise.all([
    index.messages.getAll(new Set(lineWindows.flatMap((lineWindow) => lineWindow.keys))),
    index.messages.getAll(codes.keys()),
  ]);
  const codeDocs = await Promise.all(
    [...codeTerms.keys()].map(async (key) => (await findByCode(index, key)).filter(isAllowed)),
  );
  const [matches, docsWithCode] = await Promise.all([
    matchCandidates(index, paste, findCandidates(index, lineWindows, terms, isAllowed), terms),
    index.loadDocs(codeDocs.flatMap((docs) => docs.slice(0, MAX_DOCS_PER_CODE))),
  ]);
  const selection = selectErrors(
    mergeCodeMatches(matches, docsWithCode, codes, paste, (key) => codeTerms.get(key)?.docs.length),
    paste,
  );
  if (selection.found.length === 0)
    selection.alternatives.push(...(await findErrorsNearFrame(index, paste, isAllowed)));
  return { ...selection, codeDocs: codeDocs.flat() };
}

/**
 * Like `searchPaste`, but only for `docs`. It loads no dictionary and does no fuzzy matching.
 * @param {Doc[]} docs
 * @param {Paste} paste
 */
export function searchDocuments(docs, paste) {
  const lineWindows = createLineWindows(paste.lines).filter(({ lines }) => lines.length === 1);
  const matches = lineWindows.flatMap((lineWindow) =>
    docs.flatMap((doc) => matchDocument(doc, lineWindow, paste)),
  );
  const docsWithCode = [
    ...new Map(docs.filter((doc) => doc.code).map((doc) => [doc.id, doc])).values(),
  ];
  const codes = docsWithCode.length > 0 ? findCodeTokens(getDistinctLines(lineWindows)) : new Map();
  const countDocsWithCode = (/** @type {string} */ key) =>
    docsWithCode.filter((doc) => toCodeKey(doc) === key).length;
  return selectErrors(
    mergeCodeMatches(matches, docsWithCode, codes, paste, countDocsWithCode),
    paste,
  );
}

/** @param {LineWindow[]} lineWindows */
function getDistinctLines(lineWindows) {
  return lineWindows.filter(({ lines }) => lines.length === 1).map(({ lines }) => lines[0]);
}

/** @param {Doc} doc */
function toCodeKey(doc) {
  return `=${foldText(doc.code)}`;
}

/**
 * Loads and matches the candidates in rounds. Each round skips those that the errors found so far
 * make irrelevant, so an exact match ends the search early.
 * @param {SearchIndex} index
 * @param {Paste} paste
 * @param {Candidate[][]} candidateLists
 * @param {Map<string, Term>} terms
 */
async function matchCandidates(index, paste, candidateLists, terms) {
  /** @type {LineMatch[]} */
  const matches = [];
  /** @type {Set<Candidate>} The candidates whose entire message is found. */
  const confirmed = new Set();
  /** @type {Set<number>} */
  const loadedChunks = new Set();
  for (const chunkLimit of CHUNKS_PER_WINDOW) {
    const { chunks, candidates } = selectChunks(index, candidateLists, {
      confirmed,
      loadedChunks,
      chunkLimit,
    });
    const docs = await index.loadDocs(candidates.map(({ doc }) => doc));
    for (const chunk of chunks) loadedChunks.add(chunk);
    for (const [position, candidate] of candidates.entries()) {
      const docMatches = matchDocument(docs[position], candidate.lineWindow, paste, terms);
      if (docMatches.some(isConclusive)) confirmed.add(candidate);
      matches.push(...docMatches);
    }
  }
  return matches;
}

/**
 * A match of only the start of a message must not end the search, because that start can be the
 * entire message of a document that is not loaded yet.
 * @param {LineMatch} scoredMatch
 */
function isConclusive(scoredMatch) {
  return scoredMatch.match === "pattern" && !scoredMatch.isPartial && meetsThreshold(scoredMatch);
}

/**
 * Adds each code in the text to a nearby match of its message, or else creates a match for it.
 * @param {LineMatch[]} matches
 * @param {Doc[]} codeDocs
 * @param {Map<string, CodeToken[]>} codes
 * @param {Paste} paste
 * @param {(key: string) => number | undefined} countDocsWithCode
 */
function mergeCodeMatches(matches, codeDocs, codes, paste, countDocsWithCode) {
  /** @type {Set<CodeToken>} */
  const covered = new Set();
  for (const scoredMatch of matches.filter(({ doc }) => doc.code)) {
    const codeTokens = (codes.get(toCodeKey(scoredMatch.doc)) ?? []).filter(
      ({ line }) => line.row >= scoredMatch.line.row - 1 && line.row <= scoredMatch.lastRow + 1,
    );
    if (codeTokens.length === 0) continue;
    addCodeSignals(scoredMatch, codeTokens[0], countDocsWithCode(toCodeKey(scoredMatch.doc)) ?? 1);
    if (meetsThreshold(scoredMatch)) codeTokens.forEach((codeToken) => covered.add(codeToken));
  }
  const codeOnlyMatches = codeDocs.flatMap((doc) => {
    const codeTokens =
      codes.get(toCodeKey(doc))?.filter((codeToken) => !covered.has(codeToken)) ?? [];
    return codeTokens.map((codeToken) =>
      matchCodeToken(doc, codeToken, countDocsWithCode(toCodeKey(doc)) ?? 1, paste),
    );
  });
  return [...matches, ...codeOnlyMatches];
}

/**
 * Returns the errors thrown near the innermost stack frame, for a paste that matches no message.
 * @param {SearchIndex} index
 * @param {Paste} paste
 * @param {Filter} isAllowed
 * @returns {Promise<ScoredMatch[]>}
 */
async function findErrorsNearFrame(index, { frames }, isAllowed) {
  const frame = frames.all.findLast((frame) => frame.precedesError) ?? frames.all[0];
  const term = frame && (await index.messages.get(`/${frame.path[0]}`));
  const numbers = [...(term?.docs ?? [])].filter(isAllowed);
  if (new Set(numbers.map((number) => index.getChunkIndex(number))).size > NEARBY_LIMITS.chunks)
    return [];
  const matches = (await index.loadDocs(numbers)).flatMap((doc) => {
    const nearbyLocations = doc.locations.filter(
      ([, line]) => Math.abs(line - frame.line) < NEARBY_LIMITS.lines,
    );
    const frameMatch = frames.findBestMatch(nearbyLocations, frame.row);
    return frameMatch.frame === frame
      ? [
          createListMatch(
            doc,
            frameMatch.similarity,
            "The error is thrown near the innermost stack frame.",
          ),
        ]
      : [];
  });
  return matches.sort((a, b) => b.score - a.score);
}
