// Fuzzy matching: aligns message words with the words of a line window, to find truncated or
// reworded messages.

import { SCORE } from "./weights.js";
import { findWordSpans, foldText } from "./words.js";

/** @import { Term } from "./dictionary.js" */
/** @import { Span } from "./exact.js" */
/** @import { Doc } from "./index.js" */
/** @import { Word } from "./words.js" */

/** @typedef {Word & { followsPlaceholder: boolean, isRepeat: boolean }} MessageWord */
/**
 * Aligns the message word at `messageIndex` with the text word at `textIndex`.
 * @typedef {object} WordPair
 * @property {number} messageIndex
 * @property {number} textIndex
 * @property {number} weight
 * @property {number} score The score of the best chain that ends with this pair.
 * @property {WordPair} [previous] The preceding pair of that chain.
 */
/**
 * @typedef {object} Alignment
 * @property {number} score
 * @property {number} weight The total IDF of the distinct aligned words.
 * @property {number} adjacent The number of aligned words that follow the previous one in both
 *   sequences.
 * @property {boolean} isTruncatedPrefix True if the text ends with an exact prefix of the message.
 * @property {"in a word" | "in a value" | undefined} truncation Where the text is truncated, if it
 *   is.
 * @property {string[]} matched The aligned words, excluding the qualifiers of names.
 * @property {string[]} missing The unaligned message words, excluding those after a truncation.
 * @property {number} added The number of inserted words that no placeholder accounts for.
 * @property {Span[]} spans The range of each aligned word.
 */

/** Bounds the running time for a text that repeats one word hundreds of times. */
const MAX_WORD_PAIRS = 300;
/** The maximum number of words in a placeholder value at the end of a truncated text. */
const MAX_TRUNCATED_VALUE_WORDS = 8;

/**
 * @param {string[]} parts
 * @returns {MessageWord[]}
 */
export function getMessageWords(parts) {
  const seen = new Set();
  return parts.flatMap((part, position) =>
    (position % 2 === 0 ? findWordSpans(foldText(part)) : []).map((word, wordIndex) => ({
      ...word,
      followsPlaceholder: position > 0 && wordIndex === 0,
      isRepeat: seen.size === seen.add(word.text).size,
    })),
  );
}

/**
 * Returns the `words` that count as evidence. A qualified name counts only as its last word.
 * @param {Word[]} words
 */
export function getSignificantWords(words) {
  return words.filter(({ isQualifier }) => !isQualifier).map(({ text }) => text);
}

/**
 * @param {Doc} doc
 * @param {MessageWord[]} message
 * @param {Word[]} words
 * @param {Map<string, Term>} terms
 * @returns {Alignment | undefined}
 */
export function alignWords(doc, message, words, terms) {
  const chain = findBestChain(pairEqualWords(message, words, terms));
  const end = chain[chain.length - 1];
  if (!(end?.score > 0)) return undefined;

  const aligned = chain
    .filter(({ messageIndex, textIndex }) => words[textIndex].text === message[messageIndex].text)
    .map(({ textIndex }) => words[textIndex]);
  const repeatWeight = sumRepeatedWordWeights(chain, message, terms);
  const weight = chain.reduce((sum, pair) => sum + pair.weight, repeatWeight);
  const isContiguousPrefix = chain.every(
    (pair, position) =>
      pair.messageIndex === position &&
      (position === 0 || message[position].followsPlaceholder || isAdjacent(pair)),
  );

  // Message words after a truncation do not count as missing. The text can end inside a value.
  const [messageTailLength, textTailLength] = [
    message.length - 1 - end.messageIndex,
    words.length - 1 - end.textIndex,
  ];
  const endsInWord =
    textTailLength === 0 &&
    (messageTailLength > 0 || words[end.textIndex].text !== message[end.messageIndex].text);
  const isTruncated =
    endsInWord ||
    (message[end.messageIndex + 1]?.followsPlaceholder &&
      textTailLength <= MAX_TRUNCATED_VALUE_WORDS);
  const isTruncatedPrefix = isContiguousPrefix && isTruncated;
  const missingWeight = isTruncatedPrefix ? 0 : Math.max(0, doc.weight - weight);
  const expectedWords = isTruncatedPrefix ? message.slice(0, end.messageIndex) : message;
  return {
    score: end.score + repeatWeight - missingWeight * SCORE.missingWord,
    weight,
    adjacent: chain.filter(isAdjacent).length,
    isTruncatedPrefix,
    truncation: isTruncatedPrefix ? (endsInWord ? "in a word" : "in a value") : undefined,
    matched: getSignificantWords(aligned),
    missing: getSignificantWords(expectedWords).filter(
      (text) => !aligned.some((word) => word.text === text),
    ),
    added: chain.reduce((sum, pair) => sum + countInsertedWords(pair, message), 0),
    spans: chain.map(({ textIndex }) => [words[textIndex].start, words[textIndex].end]),
  };
}

/**
 * Returns all pairs of equal words, each linked to its best predecessor. The last word of the text
 * may be truncated.
 * @param {MessageWord[]} message
 * @param {Word[]} words
 * @param {Map<string, Term>} terms
 */
function pairEqualWords(message, words, terms) {
  /** @type {WordPair[]} */
  const pairs = [];
  const last = words.length - 1;
  message.forEach(({ text, isRepeat }, messageIndex) => {
    for (let textIndex = 0; textIndex <= last && pairs.length < MAX_WORD_PAIRS; textIndex++) {
      const isFullWord = words[textIndex].text === text;
      if (!isFullWord && !(textIndex === last && text.startsWith(words[textIndex].text))) continue;
      const weight = isRepeat || !isFullWord ? 0 : (terms.get(text)?.weight ?? 0);
      /** @type {WordPair} */
      const pair = { messageIndex, textIndex, weight, score: isFullWord ? weight : -Infinity };
      for (const previous of pairs) {
        if (previous.messageIndex >= messageIndex || previous.textIndex >= textIndex) continue;
        const transitionScore = scoreTransition(
          message,
          previous.messageIndex,
          messageIndex,
          textIndex - previous.textIndex - 1,
        );
        const score = previous.score + transitionScore + weight;
        if (
          (isFullWord || (previous.messageIndex === messageIndex - 1 && transitionScore >= 0)) &&
          score > pair.score
        ) {
          [pair.score, pair.previous] = [score, previous];
        }
      }
      pairs.push(pair);
    }
  });
  return pairs;
}

/** @param {WordPair[]} pairs */
function findBestChain(pairs) {
  /** @type {WordPair[]} */
  const chain = [];
  /** @type {WordPair | undefined} */
  let pair = pairs.reduce((best, pair) => (pair.score > best.score ? pair : best), pairs[0]);
  for (; pair; pair = pair.previous) chain.unshift(pair);
  return chain;
}

/**
 * Returns the weight of repeated message words whose first occurrence is not in `chain`. Repeats
 * otherwise have weight 0.
 * @param {WordPair[]} chain
 * @param {MessageWord[]} message
 * @param {Map<string, Term>} terms
 */
function sumRepeatedWordWeights(chain, message, terms) {
  const uncounted = new Set(chain.map(({ messageIndex }) => message[messageIndex].text));
  for (const { messageIndex, weight } of chain)
    if (weight > 0) uncounted.delete(message[messageIndex].text);
  return [...uncounted].reduce((sum, text) => sum + (terms.get(text)?.weight ?? 0), 0);
}

/** @param {WordPair} pair */
function isAdjacent({ messageIndex, textIndex, previous }) {
  return previous?.messageIndex === messageIndex - 1 && previous.textIndex === textIndex - 1;
}

/**
 * @param {WordPair} pair
 * @param {MessageWord[]} message
 */
function countInsertedWords({ messageIndex, textIndex, previous }, message) {
  return !previous || hasPlaceholderBetween(message, previous.messageIndex, messageIndex)
    ? 0
    : textIndex - previous.textIndex - 1;
}

/**
 * Returns true if `message` has a placeholder between the word indexes `from` and `to`.
 * @param {MessageWord[]} message
 * @param {number} from
 * @param {number} to
 */
function hasPlaceholderBetween(message, from, to) {
  for (let position = from + 1; position <= to; position++)
    if (message[position].followsPlaceholder) return true;
  return false;
}

/**
 * @param {MessageWord[]} message
 * @param {number} from
 * @param {number} to
 * @param {number} added The number of text words between the two aligned words.
 */
function scoreTransition(message, from, to, added) {
  const dropped = to - from - 1;
  if (hasPlaceholderBetween(message, from, to)) return dropped === 0 && added > 0 ? 0 : SCORE.edit;
  // A substitution neither adds nor subtracts, because its missing word is penalized.
  if (dropped === added && added <= 1) return added === 0 ? SCORE.adjacentWords : 0;
  return SCORE.edit * Math.min(1 + dropped + added, SCORE.maxEditsPerGap);
}
