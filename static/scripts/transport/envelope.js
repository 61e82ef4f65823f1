// Converts a line of a JSON log to the text that a plain logger would have printed.

import { unescapeString } from "./escapes.js";
import {
  DETAIL_KEY,
  JSON_OBJECT,
  JSON_TOKEN,
  LABEL_KEY,
  MESSAGE_KEY,
  TEXT_VALUE,
} from "./patterns.js";

/**
 * Returns `level=error: message: detail` for a JSON object that has a message field, or else
 * `undefined`. A detail with several lines, such as a stack trace, starts on a new line.
 * @param {string} line
 */
export function unwrapEnvelope(line) {
  if (!JSON_OBJECT.test(line)) return undefined;
  /** @type {string | undefined} */
  let message;
  let [key, labels, details, traces] = ["", "", "", ""];
  for (const [token] of line.matchAll(JSON_TOKEN)) {
    const isString = token.startsWith('"');
    const text = isString ? token.slice(1, token.lastIndexOf('"')) : token;
    const value = unescapeString(text).replace(/(?<!\n)\n+$/, "");
    // The elements of an array have the key of the array.
    if (token.endsWith(":")) key = text;
    else if (message === undefined && isString && MESSAGE_KEY.test(key)) message = value;
    else if (LABEL_KEY.test(key)) labels += `${key}=${value}: `;
    else if (value.includes("\n")) traces += `\n${value}`;
    else if (value && (DETAIL_KEY.test(key) || TEXT_VALUE.test(value))) details += `: ${value}`;
  }
  return message === undefined ? undefined : labels + message + details + traces;
}
