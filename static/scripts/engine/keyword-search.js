// Keyword search in messages and prose, with prefix completion and correction of one typo per word.

import { createListMatch } from "./matches.js";
import { findCompletions, findSpellingCorrections } from "./spelling.js";
import { KEYWORD_SCORE } from "./weights.js";
import { foldText, splitWords } from "./words.js";

/** @import { Filter } from "./candidates.js" */
/** @import { Dictionary, Term } from "./dictionary.js" */
/** @import { Doc, SearchIndex } from "./index.js" */
/** @import { ScoredMatch } from "./matches.js" */

/** @typedef {{ term: Term, multiplier: number }} TermExpansion */
/** @typedef {{ weight: number, expansions: TermExpansion[] }} QueryWord */
/** @typedef {ScoredMatch & { containsAllWords: boolean }} KeywordMatch */
/** @typedef {{ dictionary: Dictionary, multiplier: number }} TermSource */

/** The number of rarest query words that are searched in prose, whose shards are the largest. */
const MAX_PROSE_WORDS = 4;
const MIN_PREFIX_LENGTH = 3;
/** The top `min` results are loaded and reranked by title, or up to `max` if scores are tied. */
const RERANK_COUNT = { min: 5, max: 14 };
export const KEYWORD_MATCH_REASON = "The page contains the query words.";

/**
 * @param {SearchIndex} index
 * @param {string} query
 * @param {Filter} isAllowed
 * @param {boolean} searchesProse
 * @returns {Promise<{ matches: KeywordMatch[], remainingDocs: number[] }>} In ranking order.
 */
export async function searchKeywords(index, query, isAllowed, searchesProse) {
  const texts = splitWords(query);
  const name = foldText(query.trim());
  const [words, nameTerms, reportCounts] = await Promise.all([
    texts.length > 0
      ? expandQueryWords(index, texts, /\S$/.test(query), searchesProse)
      : expandQuerySymbols(index, query),
    index.text.getAll(
      !searchesProse || /\s/.test(name) ? [] : [`@tag:${name}`, `@class:${name}`, `@repo:${name}`],
    ),
    index.loadReportCounts(undefined),
  ]);
  const { ranked, scores } = rankByWords(
    index,
    words,
    [...nameTerms.values()],
    isAllowed,
    reportCounts,
  );
  const best = ranked
    .slice(0, RERANK_COUNT.max)
    .filter((doc, position) => position < RERANK_COUNT.min || scores[doc] === scores[ranked[0]]);
  const matches = (await index.loadDocs(best)).map((doc) => {
    const { bonus, containsAllWords } = scoreTitleMatch(doc, texts, name);
    return {
      ...createListMatch(doc, scores[doc.number] + bonus, KEYWORD_MATCH_REASON),
      containsAllWords,
    };
  });
  return {
    matches: matches.sort((a, b) => b.score - a.score),
    remainingDocs: ranked.slice(best.length),
  };
}

/**
 * @param {SearchIndex} index
 * @param {string[]} texts
 * @param {boolean} mayBeIncomplete True if the last word may be a prefix that is still being typed.
 * @param {boolean} searchesProse
 * @returns {Promise<QueryWord[]>}
 */
async function expandQueryWords(index, texts, mayBeIncomplete, searchesProse) {
  const distinct = [...new Set(texts)];
  const inMessages = await index.messages.getAll(distinct);
  // Words that occur in no message rank as the rarest, longest first.
  const getRarity = (/** @type {string} */ text) =>
    inMessages.get(text)?.weight ?? 100 + text.length;
  const rarest = [...distinct]
    .sort((a, b) => getRarity(b) - getRarity(a))
    .slice(0, searchesProse ? MAX_PROSE_WORDS : 0);
  const messages = { dictionary: index.messages, multiplier: 1 };
  const prose = { dictionary: index.text, multiplier: KEYWORD_SCORE.prose };
  return Promise.all(
    distinct.map(async (text) => {
      const sources = rarest.includes(text) ? [messages, prose] : [messages];
      const word = await expandQueryWord(
        text,
        sources,
        mayBeIncomplete && text === texts[texts.length - 1],
      );
      if (word.expansions.length === 0 && searchesProse) {
        const corrections = await findSpellingCorrections(index, text);
        word.expansions = await collectExpansions(sources, KEYWORD_SCORE.inexact, (dictionary) =>
          lookUpTerms(dictionary, corrections),
        );
      }
      return word;
    }),
  );
}

/**
 * Returns the terms for `text`, plus its completions if it is unknown or `mayBeIncomplete`.
 * @param {string} text
 * @param {TermSource[]} sources
 * @param {boolean} mayBeIncomplete
 * @returns {Promise<QueryWord>}
 */
async function expandQueryWord(text, sources, mayBeIncomplete) {
  const expansions = await collectExpansions(sources, 1, (dictionary) =>
    lookUpTerms(dictionary, [text]),
  );
  const weight =
    expansions.length > 0
      ? Math.max(KEYWORD_SCORE.minWordWeight, expansions[0].term.weight)
      : KEYWORD_SCORE.unknownWord;
  if (mayBeIncomplete || (expansions.length === 0 && text.length >= MIN_PREFIX_LENGTH)) {
    expansions.push(
      ...(await collectExpansions(sources, KEYWORD_SCORE.inexact, (dictionary) =>
        findCompletions(dictionary, text),
      )),
    );
  }
  return { weight, expansions };
}

/**
 * @param {TermSource[]} sources
 * @param {number} factor
 * @param {(dictionary: Dictionary) => Promise<Term[]>} findSourceTerms
 * @returns {Promise<TermExpansion[]>}
 */
async function collectExpansions(sources, factor, findSourceTerms) {
  const found = await Promise.all(sources.map(({ dictionary }) => findSourceTerms(dictionary)));
  return found.flatMap((terms, position) =>
    terms.map((term) => ({ term, multiplier: sources[position].multiplier * factor })),
  );
}

/**
 * @param {Dictionary} dictionary
 * @param {string[]} keys
 */
async function lookUpTerms(dictionary, keys) {
  return [...(await dictionary.getAll(keys)).values()];
}

/**
 * Returns the symbol terms for a query that contains only punctuation, such as `=>`.
 * @param {SearchIndex} index
 * @param {string} query
 * @returns {Promise<QueryWord[]>}
 */
async function expandQuerySymbols(index, query) {
  const keys = [...new Set(query.match(/\S/g))].map((symbol) => `!${symbol}`);
  const terms = await index.text.getAll(keys);
  return keys
    .map((key) => terms.get(key))
    .map((term) => ({
      weight: KEYWORD_SCORE.unknownWord,
      expansions: term ? [{ term, multiplier: 1 }] : [],
    }));
}

/**
 * Ranks the documents that contain enough of `words`. Ties go to the document with more reports,
 * and then to the lower document number, which has the shorter message.
 * @param {SearchIndex} index
 * @param {QueryWord[]} words
 * @param {Term[]} nameTerms
 * @param {Filter} isAllowed
 * @param {Map<number, number>} reportCounts
 */
function rankByWords(index, words, nameTerms, isAllowed, reportCounts) {
  const [scores, matchedWeights] = [new Float32Array(index.size), new Uint16Array(index.size)];
  const lastWordNumbers = new Uint8Array(index.size);
  /** @type {number[]} */
  const matchedDocs = [];
  words.forEach(({ weight, expansions }, position) => {
    for (const { term, multiplier } of expansions.sort((a, b) => b.multiplier - a.multiplier)) {
      for (const doc of term.docs) {
        if (lastWordNumbers[doc] === position + 1) continue;
        if (lastWordNumbers[doc] === 0) matchedDocs.push(doc);
        lastWordNumbers[doc] = position + 1;
        // The constant 1 ranks a match of all words in prose above a partial match in the message.
        scores[doc] += weight * (1 + multiplier);
        matchedWeights[doc] += weight;
      }
    }
  });
  for (const doc of nameTerms.flatMap((name) => [...name.docs])) scores[doc] += KEYWORD_SCORE.name;
  const minWeight = KEYWORD_SCORE.minCoverage * words.reduce((sum, { weight }) => sum + weight, 0);
  const countReports = (/** @type {number} */ doc) => reportCounts.get(doc) ?? 0;
  const ranked = matchedDocs
    .filter((doc) => matchedWeights[doc] >= minWeight && isAllowed(doc))
    .sort((a, b) => scores[b] - scores[a] || countReports(b) - countReports(a) || a - b);
  return { ranked, scores };
}

/**
 * Returns a score bonus for query words that occur in the title in order, adjacent or verbatim.
 * @param {Doc} doc
 * @param {string[]} texts
 * @param {string} query The folded query text.
 */
function scoreTitleMatch(doc, texts, query) {
  const title = foldText(doc.parts.join(""));
  const words = splitWords(title);
  let [from, adjacent, ordered] = [0, 0, 0];
  texts.forEach((text, position) => {
    const exactPosition = words.indexOf(text, from);
    const titlePosition =
      exactPosition < 0 && position === texts.length - 1
        ? words.findIndex((word, i) => i >= from && word.startsWith(text))
        : exactPosition;
    if (titlePosition < 0) return;
    adjacent += Number(position > 0 && titlePosition === from);
    ordered += 1;
    from = titlePosition + 1;
  });
  const tokens = new Set(title.match(/\w+/g));
  const verbatim = (query.match(/\w+/g) ?? []).filter((token) => tokens.has(token)).length;
  const bonus =
    ordered +
    verbatim +
    adjacent / 2 +
    Number(title.includes(query)) +
    (words.length === ordered ? KEYWORD_SCORE.fullTitle : 0);
  return { bonus, containsAllWords: ordered === texts.length };
}
