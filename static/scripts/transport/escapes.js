// Decodes the escapes that JSON, logfmt, syslog and HTML apply to a message.

import { ESCAPED_LINE_BREAK, MARKUP_ESCAPE, QUOTED_VALUE, STRING_ESCAPE } from "./patterns.js";

/** @type {Record<string, string>} */
const DECODED_ESCAPES = {
  "\\n": "\n",
  "#012": "\n",
  "\\t": "\t",
  "\\r": "",
  "&lt;": "<",
  "&gt;": ">",
  "&amp;": "&",
  "&quot;": '"',
  "&#34;": '"',
  "&#39;": "'",
  "&#x27;": "'",
};

/**
 * Decodes the escapes in `line`. The result can have several lines. A backslash outside a quoted
 * value is kept, because it can be part of a Windows path.
 * @param {string} line
 */
export function unescapeLine(line) {
  const text = line.replace(MARKUP_ESCAPE, decodeMarkupEscape);
  if (!text.includes("\\")) return text;
  if (text.search(QUOTED_VALUE) < 0)
    return ESCAPED_LINE_BREAK.test(text) ? unescapeString(text) : text;
  // The closing quote becomes a tab, which ends the message even if that contains quotes.
  let [result, copiedLength] = ["", 0];
  for (const { 0: value, index } of text.matchAll(QUOTED_VALUE)) {
    if (!value.includes("\\") || index < copiedLength) continue;
    result += `${text.slice(copiedLength, index)}${unescapeString(value)}\t`;
    copiedLength = index + value.length + Number(text[index + value.length] === '"');
  }
  return result + text.slice(copiedLength);
}

/** @param {string} text The content of a JSON string. */
export function unescapeString(text) {
  return text.replace(STRING_ESCAPE, decodeStringEscape);
}

/** @param {string} escape */
function decodeMarkupEscape(escape) {
  const isDuration = escape.startsWith("[") && !escape.endsWith("m");
  return isDuration ? escape : (DECODED_ESCAPES[escape] ?? "");
}

/** @param {string} escape */
function decodeStringEscape(escape) {
  if (!escape.startsWith("\\u")) return DECODED_ESCAPES[escape] ?? escape.slice(1);
  return escape.replace(/\\u(.{4})/g, (_, digits) => String.fromCharCode(parseInt(digits, 16)));
}
