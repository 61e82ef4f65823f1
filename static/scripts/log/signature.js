// Collects every feature of a log entry that can affect the engine's verdict.
//
// Timestamps, ids and placeholder values are excluded, so the engine matches a repeated error only
// once. When the engine starts to use a new feature, add it here and to src/lookup/log/signature.rs.

import { countProseWords } from "../engine/message.js";
import { LOCATION_SUFFIX, SEVERITY_KEYWORD } from "../transport/patterns.js";
import { extractLetters } from "./haystack.js";

/** @import { Doc } from "../engine/index.js" */
/** @import { Haystack } from "./haystack.js" */
/** @import { OccurrenceGroup } from "./occurrences.js" */

/** @typedef {(string | number)[]} Features */

/** Word counts are capped at this value, because more words do not change the verdict. */
const MAX_PROSE_WORD_COUNT = 6;
/** In bytes. A shorter name is ignored, because it can occur in an id by chance. */
const MIN_NAME_LENGTH = 3;
/** Captures up to three punctuation characters on each side of the position `lastIndex`. */
const PUNCTUATION = /(?<=([^\p{Alphabetic}\p{N}\n]{0,3}))([^\p{Alphabetic}\p{N}\n]{0,3})/uy;
const PATH_CHARACTER = /[\w.$@/\\-]/;

/**
 * Serializes the features of the text of `group`. For an excerpt, the features that are far from
 * the occurrences are excluded, because most belong to other messages in the chunk.
 * @param {Haystack} haystack
 * @param {OccurrenceGroup} group
 */
export function computeSignature(haystack, { occurrences, textSpan, nextLine, isExcerpt }) {
  const text = haystack.text.slice(...textSpan);
  const documents = [...new Set(occurrences.map(({ doc }) => doc))];
  /** @type {Features} */
  const features = [Number(nextLine !== "")];
  for (const { doc, spans } of occurrences) {
    features.push(doc.number);
    addSpans(
      features,
      text,
      spans.map((span) => span.map((offset) => offset - textSpan[0])),
      isExcerpt,
    );
  }
  if (!isExcerpt) {
    addFrames(features, text, documents);
    addOriginNames(features, extractLetters(text), documents);
    addKeywords(features, text);
  }
  return features.join("\0");
}

/**
 * Adds each of the `spans` of `text` with its adjacent punctuation, and the number of prose words
 * before, between and after the spans.
 * @param {Features} features
 * @param {string} text
 * @param {number[][]} spans
 * @param {boolean} isExcerpt
 */
function addSpans(features, text, spans, isExcerpt) {
  const maxOuterCount = isExcerpt ? 1 : MAX_PROSE_WORD_COUNT;
  const lineStart = text.lastIndexOf("\n", spans[0][0]) + 1;
  features.push(countWordsUpTo(text.slice(lineStart, spans[0][0]), maxOuterCount));
  for (const [index, [start, end]] of spans.entries()) {
    const { before } = findPunctuation(text, start);
    const { after } = findPunctuation(text, end);
    const nextStart = spans[index + 1]?.[0];
    features.push(
      before + text.slice(start, end) + after,
      Number(text.slice(end, nextStart ?? end).includes("\n")),
      nextStart === undefined
        ? countWordsUpTo(text.slice(end).split("\n", 1)[0], maxOuterCount)
        : countWordsUpTo(text.slice(end, nextStart), MAX_PROSE_WORD_COUNT),
    );
  }
}

/**
 * Adds the stack frames in the source files of `documents`, and the extensions of all frames.
 * @param {Features} features
 * @param {string} text
 * @param {Doc[]} documents
 */
function addFrames(features, text, documents) {
  const extensions = new Set();
  for (const { 0: suffix, 1: extension, index } of text.matchAll(LOCATION_SUFFIX)) {
    const stem = text.slice(findPathStart(text, index), index);
    if (documents.some((doc) => hasSourceFile(doc, stem + extension))) features.push(stem + suffix);
    extensions.add(extension);
  }
  features.push([...extensions].sort().join());
}

/**
 * Adds which origin names of `documents` occur in `letters`, for example in a logger name.
 * @param {Features} features
 * @param {string} letters
 * @param {Doc[]} documents
 */
function addOriginNames(features, letters, documents) {
  for (const name of documents.flatMap(listOriginNames).map(extractLetters)) {
    features.push(Number(name.length >= MIN_NAME_LENGTH && letters.includes(name)));
  }
}

/**
 * Adds the first occurrence of each keyword in `text`, and every occurrence of `Caused by`. A
 * keyword before a colon can end an exception class, so the entire name is added.
 * @param {Features} features
 * @param {string} text
 */
function addKeywords(features, text) {
  const seenKeywords = new Set();
  for (const { 0: suffix, index } of text.matchAll(SEVERITY_KEYWORD)) {
    const end = index + suffix.length;
    const keyword = text[end] === ":" ? text.slice(findPathStart(text, index), end) : suffix;
    if (!seenKeywords.has(keyword) || keyword === "Caused by") features.push(keyword);
    seenKeywords.add(keyword);
  }
}

/**
 * Returns the start of the path or qualified name that ends at `end` in `text`.
 * @param {string} text
 * @param {number} end
 */
function findPathStart(text, end) {
  let start = end;
  while (start > 0 && PATH_CHARACTER.test(text[start - 1])) start--;
  return start;
}

/**
 * Returns the names that can identify the error's origin in a log: the stems of its source files
 * and of their parent directories, its repository, and its class.
 * @param {Doc} doc
 */
function listOriginNames({ locations, repo, errorClass }) {
  const stems = locations
    .flatMap(([path]) => path.split(/[/\\]/).slice(-2))
    .map((component) => component.split(".")[0]);
  return [...stems, getLowerCaseFileName(repo), ...errorClass.split(/[.:\\]/).slice(-1)];
}

/**
 * Returns whether a location of `doc` has the same file name as `path`, ignoring case.
 * @param {Doc} doc
 * @param {string} path
 */
function hasSourceFile(doc, path) {
  const fileName = getLowerCaseFileName(path);
  return doc.locations.some(([sourcePath]) => getLowerCaseFileName(sourcePath) === fileName);
}

/** @param {string} path */
function getLowerCaseFileName(path) {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1).toLowerCase();
}

/**
 * Returns the punctuation immediately before and after `offset` in `text`.
 * @param {string} text
 * @param {number} offset
 */
function findPunctuation(text, offset) {
  PUNCTUATION.lastIndex = offset;
  const [, before, after] = /** @type {RegExpExecArray} */ (PUNCTUATION.exec(text));
  return { before, after };
}

/**
 * @param {string} text
 * @param {number} maxCount
 */
function countWordsUpTo(text, maxCount) {
  return Math.min(countProseWords(text), maxCount);
}
