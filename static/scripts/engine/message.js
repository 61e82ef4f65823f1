// Properties of message templates and of text that several scoring modules use.

import { splitWords } from "./words.js";

/** @import { Doc } from "./index.js" */

/** Matches a natural-language word, but not a number, a path or an identifier. */
const PROSE_WORD = /^[A-Z]?[a-z]+[,.;:]?$/;

/**
 * Returns the `parts` of a message that are not placeholders.
 * @param {string[]} parts
 */
export function getLiteralParts(parts) {
  return parts.filter((_, partIndex) => partIndex % 2 === 0);
}

/**
 * Returns the words of the message of `doc`, excluding placeholders.
 * @param {Doc} doc
 */
export function getLiteralWords(doc) {
  return splitWords(getLiteralParts(doc.parts).join(" "));
}

/**
 * Returns true if `code` cannot be mistaken for a word or a number, such as `API-06`.
 * @param {string} code
 */
export function isDistinctCode(code) {
  return /[a-z]/i.test(code) && /[\d_:-]/.test(code);
}

/** @param {string} text */
export function countProseWords(text) {
  return text.split(/[ \t\n\f\r]+/).filter((word) => PROSE_WORD.test(word)).length;
}

/** @param {string} value */
export function startsWithProseWord(value) {
  return PROSE_WORD.test(value.split(" ", 1)[0]);
}

/**
 * Returns the parts of the first line and of the first sentence of a message, if further fixed text
 * follows them. Reports often quote only those.
 * @param {string[]} parts
 */
export function listLeadingParts(parts) {
  return ["\n", ". "].flatMap((separator) => {
    const index = parts.findIndex((part, index) => index % 2 === 0 && part.includes(separator));
    if (index < 0) return [];
    const [end, ...rest] = parts[index].split(separator);
    const laterText = [...rest, ...getLiteralParts(parts.slice(index + 2))].join("");
    return /[\p{Alphabetic}\p{N}]/u.test(laterText) ? [[...parts.slice(0, index), end]] : [];
  });
}
