// Ranks the pages for a query by merging paste search, id or code lookup, and keyword search.

import { normalizeText } from "../transport/entries.js";
import { createSignal, createVeto } from "./confidence.js";
import { computeOverlap } from "./selection.js";
import { PREFIXED_NUMBER, findByCode } from "./codes.js";
import { createFilter, findHiddenErrors, toFilterKeys } from "./filters.js";
import { parsePaste } from "./paste.js";
import { searchPaste } from "./paste-search.js";
import { createListMatch } from "./matches.js";
import { searchSlugs } from "./slug-search.js";
import { KEYWORD_MATCH_REASON, searchKeywords } from "./keyword-search.js";
import { SCORE, THRESHOLD } from "./weights.js";
import { foldText, findWordSpans, splitWords } from "./words.js";

/** @import { Ranking } from "./answer.js" */
/** @import { Filter } from "./candidates.js" */
/** @import { SelectedMatches } from "./selection.js" */
/** @import { Span } from "./exact.js" */
/** @import { Doc, SearchIndex } from "./index.js" */
/** @import { SearchOptions } from "./main.js" */
/** @import { ScoredMatch } from "./matches.js" */

/** A longer line is treated only as a paste, so no prose shard is loaded for it. */
const MAX_KEYWORD_QUERY = { words: 12, characters: 200 };
/**
 * Keyword search is skipped if an error is found in a query with more words than this.
 * `fullMessage` applies if a message matches the entire query.
 */
const PASTE_WORD_THRESHOLD = { words: 6, fullMessage: 3 };

/**
 * @param {SearchIndex} index
 * @param {string} text
 * @param {SearchOptions} options
 * @returns {Promise<Ranking>}
 */
export async function rankQuery(index, text, options) {
  const { isAllowed, listAllowedDocs } = await createFilter(index, options);
  if (!text.trim()) {
    return {
      matches: [],
      remainingDocs: listAllowedDocs(),
      createMatch: (doc) => createListMatch(doc, 0, "The page matches the filters."),
      isKeywordQuery: true,
    };
  }
  const ranking = await rankText(index, text, isAllowed);
  if (toFilterKeys(options).length > 0)
    Object.assign(ranking, findHiddenErrors(ranking, await rankText(index, text, () => true)));
  if (ranking.matches.length > 0 || ranking.remainingDocs?.length) return ranking;
  const slugMatches = await searchSlugs(index, text, isAllowed);
  return slugMatches.length > 0
    ? { ...ranking, matches: slugMatches, isKeywordQuery: true }
    : ranking;
}

/**
 * @param {SearchIndex} index
 * @param {string} text
 * @param {Filter} isAllowed
 * @returns {Promise<Ranking>}
 */
async function rankText(index, text, isAllowed) {
  const isLine = text.length <= MAX_KEYWORD_QUERY.characters && !text.trim().includes("\n");
  const codeDocs =
    isLine && !/\s/.test(text.trim()) ? (await findByCodeOrId(index, text)).filter(isAllowed) : [];
  if (codeDocs.length > 0) return rankNameQuery(index, text, codeDocs, isAllowed);

  const paste = parsePaste(normalizeText(text));
  const selection = await searchPaste(index, paste, isAllowed);
  // A line that parses as a stack frame may be a file name keyword, so it is searched. An HTML
  // comment that normalization removed is not.
  if (isLine && splitWords(text).length <= MAX_KEYWORD_QUERY.words && !text.includes("<!--")) {
    return rankSingleLine(index, text, paste.lines[0]?.text ?? "", selection, isAllowed);
  }
  return rankPaste(index, selection);
}

/**
 * @param {SearchIndex} index
 * @param {SelectedMatches & { codeDocs: number[] }} selection
 * @returns {Promise<Ranking>}
 */
async function rankPaste(index, { found, alternatives, undocumentedLine, codeDocs }) {
  const pages = await deduplicatePages(index, [...found, ...alternatives], codeDocs);
  return {
    ...pages,
    createMatch: (doc) => createNameMatch(doc, codeDocs.length + 1),
    isKeywordQuery: false,
    undocumentedLine,
  };
}

/**
 * Ranks the pages whose id or code is `name` first, followed by pages that mention it.
 * @param {SearchIndex} index
 * @param {string} name
 * @param {number[]} codeDocs
 * @param {Filter} isAllowed
 * @returns {Promise<Ranking>}
 */
async function rankNameQuery(index, name, codeDocs, isAllowed) {
  // The words of a compound id or code are not searched in prose, whose shards are the largest.
  const keywordResults = await searchKeywords(
    index,
    name,
    isAllowed,
    splitWords(name).length === 1,
  );
  const nameDocs = new Set(codeDocs);
  const createMatch = (/** @type {Doc} */ doc) =>
    nameDocs.has(doc.number)
      ? createNameMatch(doc, codeDocs.length)
      : createListMatch(doc, 0, KEYWORD_MATCH_REASON);
  const first = await index.loadDoc(codeDocs[0]);
  const mentioningDocs = [
    ...keywordResults.matches.map(({ doc }) => doc.number),
    ...keywordResults.remainingDocs,
  ];
  const matches = first.kind === "removed" ? [] : [createMatch(first)];
  return {
    ...(await deduplicatePages(index, matches, [...codeDocs.slice(1), ...mentioningDocs])),
    createMatch,
    isKeywordQuery: true,
  };
}

/**
 * Ranks a short line, which can be either a pasted message or keywords.
 * @param {SearchIndex} index
 * @param {string} text
 * @param {string} line `text` after normalization.
 * @param {SelectedMatches & { codeDocs: number[] }} selection
 * @param {Filter} isAllowed
 * @returns {Promise<Ranking>}
 */
async function rankSingleLine(index, text, line, selection, isAllowed) {
  const { found, alternatives, codeDocs } = selection;
  /** @type {Span[]} */
  const words = findWordSpans(line.toLowerCase()).map(({ start, end }) => [start, end]);
  const fullMatches = [...found, ...alternatives].filter(
    ({ match, spans }) => match === "pattern" && computeOverlap(words, spans) === 1,
  );
  const isLong =
    words.length >
    (fullMatches.length > 0 ? PASTE_WORD_THRESHOLD.fullMessage : PASTE_WORD_THRESHOLD.words);
  if (found.length > 0 && isLong) return rankPaste(index, selection);

  const keywordResults = await searchKeywords(index, text, isAllowed, true);
  // Keywords can come from any part of a message, so a message that contains all of them outranks a
  // shorter one that captures some of them in placeholders.
  const inMessage = keywordResults.matches.filter((scoredMatch) => scoredMatch.containsAllWords);
  const pasteMatches = alternatives.filter(
    (scoredMatch) => scoredMatch.isTruncatedPrefix || scoredMatch.match === "pattern",
  );
  const mayBePasted = words.length > PASTE_WORD_THRESHOLD.fullMessage;
  // A fuzzy match of at most three words is not reported as a found error.
  const foundMatches = found.filter(({ match }) => mayBePasted || match !== "similar");
  const demotedMatches = found.map((scoredMatch) => ({ ...scoredMatch, count: 0 }));
  const order = [
    ...fullMatches,
    ...inMessage,
    ...demotedMatches,
    ...(mayBePasted ? pasteMatches : []),
    ...keywordResults.matches,
    ...alternatives,
  ];

  // Prefer a page's paste match to its keyword match, because it has the line and the values.
  const matchesById = new Map(
    [...keywordResults.matches, ...alternatives.toReversed(), ...demotedMatches].map(
      (candidate) => [candidate.doc.id, candidate],
    ),
  );
  const matches = [...foundMatches, ...order.flatMap(({ doc }) => matchesById.get(doc.id) ?? [])];
  const pages = await deduplicatePages(index, matches, [
    ...codeDocs,
    ...keywordResults.remainingDocs,
  ]);
  // A prefix such as "psql: " indicates pasted program output.
  return {
    ...pages,
    createMatch: (doc) => createListMatch(doc, 0, KEYWORD_MATCH_REASON),
    isKeywordQuery: !line.includes(": "),
  };
}

/**
 * Keeps the first result for each page, counting all its message variants as one page.
 * @param {SearchIndex} index
 * @param {ScoredMatch[]} matches
 * @param {number[]} remainingDocs
 */
async function deduplicatePages(index, matches, remainingDocs) {
  const variantMap = remainingDocs.length > 0 ? await index.loadVariantMap(undefined) : new Map();
  const [ids, numbers] = [new Set(), new Set()];
  const registerPage = (/** @type {number} */ doc) =>
    numbers.size < numbers.add(variantMap.get(doc) ?? doc).size;
  return {
    matches: matches.filter(
      ({ doc }) => ids.size < ids.add(doc.id).size && registerPage(doc.number),
    ),
    remainingDocs: remainingDocs.filter(registerPage),
  };
}

/**
 * Returns the documents whose error code, or else whose id, is `name`, ignoring case. Ids are tried
 * second because their shards are large.
 * @param {SearchIndex} index
 * @param {string} name
 */
export async function findByCodeOrId(index, name) {
  const key = foldText(name.trim());
  const byCode = await findByCode(index, `=${key}`);
  if (byCode.length > 0) return byCode;
  const byId = await findById(index, name);
  const number = PREFIXED_NUMBER.exec(key)?.[1];
  return byId.length === 0 && number ? findByCode(index, `=${number}`) : byId;
}

/**
 * Returns the documents whose id or alias is `name`, ignoring case.
 * @param {SearchIndex} index
 * @param {string} name
 */
export async function findById(index, name) {
  return [...((await index.text.get(`#${foldText(name.trim())}`))?.docs ?? [])];
}

/**
 * Creates the match for a lookup by id or code. It counts as found only if `pageCount` is 1.
 * @param {Doc} doc
 * @param {number} pageCount
 * @returns {ScoredMatch}
 */
export function createNameMatch(doc, pageCount) {
  const signals = [createSignal(THRESHOLD.confident, "The query is the page's id or code.")];
  if (pageCount > 1) signals.push(createVeto(0, "Other pages have the same code."));
  return {
    ...createListMatch(doc, SCORE.code, ""),
    match: "code",
    signals,
    count: Number(pageCount === 1),
  };
}
