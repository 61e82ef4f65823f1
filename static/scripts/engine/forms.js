// Lists the forms in which a program can print a message, as sequences of literal segments.

import { listLeadingParts } from "./message.js";
import { foldText } from "./words.js";

/**
 * One line of a literal part, in compact form. `part` is its index in the parts of the message.
 * @typedef {{ text: string, startsWord: boolean, endsWord: boolean, part: number }} Segment
 */
/**
 * @typedef {object} PrintedForm
 * @property {string[]} parts
 * @property {Segment[]} segments
 * @property {boolean} isPartial True if it lacks a part of the message, so it must end its line.
 */

/** Logs wrap lines, escape strings and draw borders, so matching ignores these characters. */
export const IGNORED_CHARACTERS = "\\s\\\\|×\\u2190-\\u2bff\\ud83c-\\ud83e";
const IGNORED_CHARACTER = new RegExp(`[${IGNORED_CHARACTERS}]`, "g");

/** @type {WeakMap<string[], PrintedForm[]>} */
const printedFormCache = new WeakMap();

/** @param {string} folded */
export function compactText(folded) {
  return folded
    .replace(IGNORED_CHARACTER, "")
    .replace(/["`‘’“”]/g, "'")
    .replaceAll("。", ".");
}

/**
 * Returns the message unchanged, with the format escapes `%%`, `{{` and `''` decoded, without a
 * final period, without a final `: {cause}`, and as its first line or sentence alone.
 * @param {string[]} parts
 */
export function getPrintedForms(parts) {
  let forms = printedFormCache.get(parts);
  if (!forms) printedFormCache.set(parts, (forms = createPrintedForms(parts)));
  return forms;
}

/** @param {string[]} parts */
function createPrintedForms(parts) {
  const unescapedParts = parts.map((part) => part.replace(/([%{}'])\1/g, "$1"));
  const spellings = unescapedParts.join("") === parts.join("") ? [parts] : [parts, unescapedParts];
  const hasFinalCause = parts.at(-1) === "" && parts.at(-3)?.endsWith(": ");
  return [
    ...spellings.map((spelling) => createPrintedForm(spelling, false)),
    ...spellings.flatMap((spelling) => removeSuffix(spelling, /[.。]\s*$/, false)),
    ...(hasFinalCause ? removeSuffix(unescapedParts.slice(0, -2), /: $/, true) : []),
    ...listLeadingParts(unescapedParts).map((leadingParts) =>
      createPrintedForm(leadingParts, true),
    ),
  ].filter(({ segments }) => segments.length > 0);
}

/**
 * Returns the form of `parts` without `suffix`, or no form if `parts` do not end with it.
 * @param {string[]} parts
 * @param {RegExp} suffix
 * @param {boolean} isPartial
 */
function removeSuffix(parts, suffix, isPartial) {
  const end = parts[parts.length - 1];
  return suffix.test(end)
    ? [createPrintedForm(parts.with(-1, end.replace(suffix, "")), isPartial)]
    : [];
}

/**
 * @param {string[]} parts
 * @param {boolean} isPartial
 * @returns {PrintedForm}
 */
function createPrintedForm(parts, isPartial) {
  const segments = parts.flatMap((text, part) =>
    (part % 2 === 0 ? foldText(text).split("\n") : []).map((line, index, lines) => ({
      text: compactText(line),
      startsWord: part === 0 || index > 0 || /^\s/.test(line),
      endsWord: part === parts.length - 1 || index < lines.length - 1 || /\s$/.test(line),
      part,
    })),
  );
  return { parts, segments: segments.filter(({ text }) => text), isPartial };
}
