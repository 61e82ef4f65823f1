// The tokenizer. It must match the index tokenizer in src/words.rs, and tests/words.json checks
// both.

/**
 * `isQualifier` is set for a package, a directory or a label of a host name, such as `org` in
 * `org.acme`.
 * @typedef {{ text: string, start: number, end: number, isQualifier: boolean }} Word
 */

const UNSPACED_SCRIPTS = "\\u{e00}-\\u{eff}\\u{3000}-\\u{9fff}\\u{20000}-\\u{3ffff}";
export const WORD = new RegExp(
  `[a-z](?:\\+\\+|#)(?![a-z0-9])|[0-9]+|(?:[a-z]|(?![\\0-\\x7f${UNSPACED_SCRIPTS}])\\p{Alphabetic})+|\\p{Alphabetic}`,
  "gu",
);

/** @param {string} text */
export function isAscii(text) {
  return !/[^\0-\x7f]/.test(text);
}

/**
 * Converts `text` to lower case, removes diacritics and normalizes full-width forms.
 * @param {string} text
 */
export function foldText(text) {
  if (isAscii(text)) return text.toLowerCase();
  return text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replaceAll("ς", "σ");
}

/**
 * @param {string} text
 * @returns {string[]}
 */
export function splitWords(text) {
  return foldText(text).match(WORD) ?? [];
}

/**
 * @param {string} folded
 * @returns {Word[]}
 */
export function findWordSpans(folded) {
  return Array.from(folded.matchAll(WORD), ({ 0: text, index }) => ({
    text,
    start: index,
    end: index + text.length,
    isQualifier: /^[./][a-z]/.test(folded.slice(index + text.length, index + text.length + 2)),
  }));
}
