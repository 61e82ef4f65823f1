// Finds error codes in a paste, and computes the confidence signals of a code match.

import { createSignal, createVeto } from "./confidence.js";
import { addContextSignals } from "./context-signals.js";
import { getLiteralWords, isDistinctCode, countProseWords } from "./message.js";
import { LINE_LEVEL } from "./paste.js";
import { EVIDENCE, SCORE } from "./weights.js";
import { foldText } from "./words.js";

/** @import { Span } from "./exact.js" */
/** @import { Doc, SearchIndex } from "./index.js" */
/** @import { Line, Paste } from "./paste.js" */
/** @import { LineMatch } from "./matches.js" */

/** @typedef {{ line: Line, span: Span, printed: string, before: string }} CodeToken */

const TOKEN = /\w(?:[\w.:/-]{0,158}\w)?/g;
/** A token is tried whole and split at these: `code:API-06`, `errors/E0308`, `DELTA_X.SUBCLASS`. */
const TOKEN_SEPARATORS = [":", "/", "."];
/**
 * Matches codes such as `E0308`, `API-06`, `ERR_FOO_BAR`, `ENOENT`, `0x80070005`,
 * `auth/weak-password`, `PD:etcd:ErrGet`, `lease-lost` and `NoSuchKey`.
 */
const CODE_PATTERN =
  /[A-Za-z][._-]?\d|\d[A-Za-z]|^[A-Z][A-Z_.-]{3,}$|[A-Za-z][_/:-][A-Za-z]|^[A-Z][a-z]+[A-Z]/;
const LOG_LEVEL = /^(?:ERROR|WARN|WARNING|INFO|DEBUG|TRACE|FATAL|SEVERE|CRITICAL|FAILED|NULL)$/;
/** Matches the keyword that must precede a numeric code. A process's exit status is not a code. */
const NUMERIC_CODE_KEYWORD = /(?<!exit )\b(?:code|error|errno|status|http)\b\W{1,3}$/i;
/** Matches the text before a code that labels it as one. */
const CODE_LABEL = /(?:code|error|errno|status|http|(?:fail|end|abort)\w* with)\W{0,4}$/i;
const MAX_KEYWORD_LENGTH = 20;
/** Matches a number with a compiler prefix that the catalog omits, such as `TS2322` for 2322. */
export const PREFIXED_NUMBER = /^[A-Z]{1,4}-?(\d{3,})$/i;
const CONVERSATION = /\b(?:I|[Ww]e|[Mm]y|[Oo]ur|[Yy]ou|[Pp]lease|[Tt]hanks?)\b|\?$/;
/** Matches the text after a token that is a host name, a key or a directory, and not a code. */
const NAME_SUFFIX = /^(?:=|\.[a-z]|:\d)/;

/**
 * Returns the tokens in `lines` that can be error codes, grouped by dictionary key.
 * @param {Line[]} lines
 * @returns {Map<string, CodeToken[]>}
 */
export function findCodeTokens(lines) {
  const codes = new Map();
  for (const line of lines) {
    for (const { 0: token, index } of line.text.matchAll(TOKEN)) {
      for (const printed of splitCodeToken(token)) {
        const start = index + token.indexOf(printed);
        const before = line.text.slice(Math.max(0, start - MAX_KEYWORD_LENGTH), start);
        const end = start + printed.length;
        if (NAME_SUFFIX.test(line.text.slice(end, end + 2)) || before.endsWith("@")) continue;
        for (const code of extractCodes(printed, before)) {
          const key = `=${foldText(code)}`;
          const span = [line.offset + start, line.offset + end];
          if (!codes.has(key)) codes.set(key, []);
          codes.get(key).push({ line, printed, span, before });
        }
      }
    }
  }
  return codes;
}

/**
 * Returns the documents with a code. Those that define it, such as enum entries, come first.
 * @param {SearchIndex} index
 * @param {string} key The dictionary key: `=` followed by the folded code.
 */
export async function findByCode(index, key) {
  const [all, defining] = await Promise.all([
    index.messages.get(key),
    index.messages.get(`${key}=`),
  ]);
  return [...new Set([...(defining?.docs ?? []), ...(all?.docs ?? [])])];
}

/** @param {string} token */
function splitCodeToken(token) {
  const segments = new Set([token]);
  for (const separator of TOKEN_SEPARATORS.filter((separator) => token.includes(separator))) {
    for (const segment of [...segments])
      segment.split(separator).forEach((part) => segments.add(part));
  }
  // Also try the token without its first component, as in `code:PD:etcd:ErrGet`.
  return segments.add(token.slice(token.indexOf(":") + 1));
}

/**
 * Returns the codes that `token` can represent, given the text `before` it.
 * @param {string} token
 * @param {string} before
 */
function extractCodes(token, before) {
  if (/^\d+$/.test(token))
    return (token.length > 1 || before.endsWith("#")) && NUMERIC_CODE_KEYWORD.test(before)
      ? [token]
      : [];
  if (!CODE_PATTERN.test(token) || LOG_LEVEL.test(token)) return [];
  return [token, ...(PREFIXED_NUMBER.exec(token)?.slice(1) ?? [])];
}

/**
 * Returns the signal for a code in the line, regardless of whether the message matches.
 * @param {Doc} doc
 * @param {CodeToken} codeToken
 * @param {number} pageCount The number of pages with the code.
 */
function createCodeSignal({ code }, { printed }, pageCount) {
  // A path or an id can contain a code by chance, but rarely in the same letter case.
  const isSameCase =
    printed === code || (printed.endsWith(code) && printed === printed.toUpperCase());
  const isUnique = isSameCase && pageCount === 1;
  const points = !isUnique
    ? EVIDENCE.weak
    : isDistinctCode(printed)
      ? EVIDENCE.strong
      : EVIDENCE.moderate;
  const owners = pageCount > 1 ? `, which ${pageCount} pages have` : "";
  return createSignal(points, `The line contains the record's code, ${code}${owners}.`);
}

/**
 * Adds the signals of `codeToken` to a match of the message. The code is not added to the spans, so
 * two messages with one code do not conflict.
 * @param {LineMatch} scoredMatch
 * @param {CodeToken} codeToken
 * @param {number} pageCount The number of pages with the code.
 */
export function addCodeSignals(scoredMatch, codeToken, pageCount) {
  scoredMatch.signals.push(createCodeSignal(scoredMatch.doc, codeToken, pageCount));
  if (scoredMatch.match !== "similar") return;
  scoredMatch.match = "code";
  // The code does not confirm a fuzzy match, because projects reuse a code for several errors.
  if (!scoredMatch.isTruncatedPrefix)
    scoredMatch.signals.push(
      createVeto(0, "The text next to the code only partly matches the message."),
    );
}

/**
 * Creates a match for a code whose message is not in the line.
 * @param {Doc} doc
 * @param {CodeToken} codeToken
 * @param {number} pageCount The number of pages with the code.
 * @param {Paste} paste
 */
export function matchCodeToken(doc, codeToken, pageCount, paste) {
  const { line, span } = codeToken;
  const signals = [
    createCodeSignal(doc, codeToken, pageCount),
    classifyCodeContext(doc, codeToken),
  ];
  const location = { line, spans: [span], start: span[0], lastRow: line.row };
  return addContextSignals(
    {
      doc,
      match: "code",
      score: SCORE.code,
      signals,
      startsAtBoundary: true,
      values: [],
      ...location,
    },
    paste,
  );
}

/**
 * Returns the signal for the text around a code whose message is not in the line. A program reports
 * a code after a label, or at the start of a failure. Anywhere else, the token can be a name.
 * @param {Doc} doc
 * @param {CodeToken} codeToken
 */
function classifyCodeContext(doc, { line, span, before }) {
  const after = line.text.slice(span[1] - line.offset).replace(/["'[\]]/g, " ");
  const isAlone = countProseWords(line.text) === 0 && line.level >= LINE_LEVEL.plain;
  const startsFailure = line.level === LINE_LEVEL.failure && !/[a-z,] $|=["']?$|\/$/.test(before);
  const isLabeled = CODE_LABEL.test(before);
  if (!isLabeled && !startsFailure && !isAlone)
    return createVeto(-EVIDENCE.strong, "The line does not report the code as an error.");
  if (CONVERSATION.test(line.text))
    return createVeto(EVIDENCE.weak, "The code is mentioned in a sentence.");
  if (getLiteralWords(doc).length > 0 && countProseWords(after) > 1)
    return createVeto(EVIDENCE.weak, "The text next to the code does not match the message.");
  return createSignal(EVIDENCE.moderate, "The code is reported without another message.");
}
