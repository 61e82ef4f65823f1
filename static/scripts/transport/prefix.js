// Finds a prefix that adjacent lines repeat, such as `[build] ` or a logger's time and level.

/** Matches a character that can end a prefix, if white space follows it. */
const PREFIX_END = /[\]:|>)}!\dA-Z-]/;

/**
 * Compares `line` with `other`, treating all numbers as equal, and returns the length of the
 * longest common start of `line` that can be a prefix. That includes one white space character.
 * @param {string} line
 * @param {string} other
 */
export function measureCommonPrefix(line, other) {
  let [length, offset, otherOffset] = [0, 0, 0];
  while (offset < line.length) {
    const [end, otherEnd] = [skipDigits(line, offset), skipDigits(other, otherOffset)];
    if (end > offset && otherEnd > otherOffset) [offset, otherOffset] = [end, otherEnd];
    else if (line[offset] === other[otherOffset])
      [offset, otherOffset] = [offset + 1, otherOffset + 1];
    else break;
    if (!PREFIX_END.test(line[offset - 1])) continue;
    if (offset === line.length) length = offset;
    else if (line[offset] === " " || line[offset] === "\t") length = offset + 1;
  }
  return length;
}

/**
 * @param {string} text
 * @param {number} offset
 */
function skipDigits(text, offset) {
  while (text[offset] >= "0" && text[offset] <= "9") offset++;
  return offset;
}
