// Measures strings in UTF-8 bytes, so that length limits have the same effect as in src/lookup/log/.

/**
 * Returns the number of UTF-8 bytes for one UTF-16 code unit. A surrogate pair counts as four bytes
 * at its first code unit, so that it is never split.
 * @param {number} codeUnit
 */
function getEncodedSize(codeUnit) {
  if (codeUnit < 0x80) return 1;
  if (codeUnit < 0x800) return 2;
  if (codeUnit < 0xd800 || codeUnit > 0xdfff) return 3;
  return codeUnit < 0xdc00 ? 4 : 0;
}

/** @param {string} text */
export function countBytes(text) {
  let byteCount = 0;
  for (let index = 0; index < text.length; index++) {
    byteCount += getEncodedSize(text.charCodeAt(index));
  }
  return byteCount;
}

/**
 * Returns the length in code units of the longest prefix of `text` that fits in `maxBytes`.
 * @param {string} text
 * @param {number} maxBytes
 */
export function getPrefixLength(text, maxBytes) {
  if (3 * text.length <= maxBytes) return text.length;
  for (let index = 0, byteCount = 0; index < text.length; index++) {
    byteCount += getEncodedSize(text.charCodeAt(index));
    if (byteCount > maxBytes) return index;
  }
  return text.length;
}

/**
 * @param {string} text
 * @param {number} maxBytes
 */
export function exceedsByteLimit(text, maxBytes) {
  return text.length > maxBytes || getPrefixLength(text, maxBytes) < text.length;
}
