// Converts internal matches to the public `Hit` format.

import { isConfident } from "./confidence.js";

/** @import { ScoredMatch } from "./matches.js" */

/**
 * @typedef {object} Hit
 * @property {string} id
 * @property {string} kind "error", "note" or "guide".
 * @property {string} url Relative to the site's root.
 * @property {string} title The message. If a record has several variants, the one that matched.
 * @property {string} repo
 * @property {"code" | "pattern" | "similar"} match
 * @property {string[]} values The text captured by each placeholder.
 * @property {boolean} confident True if the match is reliable enough to post automatically.
 * @property {boolean} found True if the text contains this error, and false for a merely similar
 *   page.
 * @property {string} line The line that matched.
 * @property {string[]} parts The title as alternating literal parts and placeholders.
 * @property {string} summary
 * @property {string} severity
 * @property {string} code
 * @property {number} count The number of occurrences in the text.
 * @property {boolean} explained True if the page has an explanation or a solution.
 * @property {string} fixedIn The version of the change note that fixes the error.
 * @property {string} since The first version that contains the message.
 * @property {string} until The last version that contains the message.
 * @property {number} reportCount The number of issues that report the error.
 * @property {{ key: string, url: string, fixedIn: string }[]} resolvedReports Up to three of them.
 * @property {{ supports: boolean, text: string }[]} evidence The signals, if `explain` is set.
 */

const MAX_EXCERPT_LENGTH = 220;
/** The number of characters before the match that an excerpt includes. */
const EXCERPT_CONTEXT_LENGTH = 60;

/**
 * @param {ScoredMatch} scoredMatch
 * @param {boolean} [explain]
 * @returns {Hit}
 */
export function toHit(scoredMatch, explain) {
  const { doc, match, values, line, spans, count = 0 } = scoredMatch;
  const { id, kind, url, repo, parts, summary, severity, code } = doc;
  const { unexplained, fixedIn = "", since = "", until = "" } = doc.status;
  const { reportCount = 0, resolvedReports = [] } = doc.status;
  const signals = explain ? scoredMatch.signals : [];
  return {
    id,
    kind,
    url,
    title: parts.join(""),
    repo,
    match,
    values,
    confident: count > 0 && isConfident(scoredMatch),
    found: count > 0,
    line: line ? extractExcerpt(line.text, spans[0][0] - line.offset) : "",
    parts,
    summary,
    severity,
    code,
    count,
    explained: !unexplained,
    fixedIn,
    since,
    until,
    reportCount,
    resolvedReports: resolvedReports.map(([key, url, fixedIn]) => ({ key, url, fixedIn })),
    evidence: signals.map(({ points, role, text }) => ({
      supports: points >= 0 && role !== "veto",
      text,
    })),
  };
}

/**
 * Returns `text`, truncated around the offset `start` if it exceeds `MAX_EXCERPT_LENGTH`.
 * @param {string} text
 * @param {number} start
 */
export function extractExcerpt(text, start) {
  const from = Math.max(
    0,
    Math.min(start - EXCERPT_CONTEXT_LENGTH, text.length - MAX_EXCERPT_LENGTH),
  );
  const to = from + MAX_EXCERPT_LENGTH;
  return `${from > 0 ? "…" : ""}${text.slice(from, to).trim()}${to < text.length ? "…" : ""}`;
}
