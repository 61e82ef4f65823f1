// Groups the occurrences of messages and codes in a log into the texts that the engine matches.

/** @import { Doc } from "../engine/index.js" */
/** @import { Haystack, Span } from "./haystack.js" */

/**
 * An occurrence of a document's message or code.
 * @typedef {object} Occurrence
 * @property {Doc} doc
 * @property {boolean} isCode
 * @property {number} letterCount The length of the fixed text, which measures its specificity.
 * @property {Span[]} spans The text span of each segment.
 * @property {Span} anchor The longest of `spans`.
 * @property {number} entryIndex The entry that counts it, which normally contains `anchor`.
 * @property {boolean} isWrapped True if `spans` are in several entries.
 */
/**
 * @typedef {object} OccurrenceGroup
 * @property {Occurrence[]} occurrences They have the same `entryIndex`.
 * @property {Span} textSpan The text that determines the signature.
 * @property {string} nextLine The line after `textSpan` if it can hold the end of a wrapped value,
 *   with its line break. The engine receives both.
 * @property {boolean} isExcerpt True if `textSpan` is a part of a chunk.
 */

/** The number of words on each side of its occurrences that an excerpt includes. */
const EXCERPT_WORD_COUNT = 8;

/**
 * @param {Haystack} haystack
 * @param {Pick<Occurrence, "doc" | "isCode" | "letterCount" | "spans" | "anchor">} fields
 * @returns {Occurrence}
 */
export function createOccurrence(haystack, { doc, isCode, letterCount, spans, anchor }) {
  const [entryIndex, first, last] = [anchor[0], spans[0][0], spans[spans.length - 1][1] - 1].map(
    (offset) => haystack.getEntryIndex(offset),
  );
  return { doc, isCode, letterCount, spans, anchor, entryIndex, isWrapped: first < last };
}

/**
 * Returns one group for each entry. A chunk has one for each set of related occurrences instead,
 * because its combination of messages rarely repeats and would have a unique signature.
 * @param {Haystack} haystack
 * @param {Occurrence[]} occurrences
 * @returns {OccurrenceGroup[]}
 */
export function groupOccurrences(haystack, occurrences) {
  occurrences.sort(
    (a, b) =>
      a.anchor[0] - b.anchor[0] ||
      a.doc.number - b.doc.number ||
      a.letterCount - b.letterCount ||
      a.spans.length - b.spans.length,
  );
  const uncovered = removeCoveredOccurrences(occurrences);
  const messageKeys = new Set(
    uncovered.filter(({ isCode }) => !isCode).map(({ doc, entryIndex }) => toKey(doc, entryIndex)),
  );
  /** @type {Occurrence[][]} */
  const groups = [];
  for (const occurrence of joinCodes(uncovered, messageKeys)) {
    const group = groups.at(-1);
    const isMember =
      group?.[0].entryIndex === occurrence.entryIndex &&
      (!haystack.entries[occurrence.entryIndex].isChunk || isRelated(group, occurrence));
    if (isMember) group.push(occurrence);
    else groups.push([occurrence]);
  }
  return groups.map((group) => createGroup(haystack, group, messageKeys));
}

/**
 * @param {Doc} doc
 * @param {number} entryIndex
 */
function toKey({ number }, entryIndex) {
  return `${number} ${entryIndex}`;
}

/**
 * The engine cannot compare occurrences in different groups. So where an occurrence spans several
 * entries, those that lie inside the fixed text of a more specific one are removed here.
 * @param {Occurrence[]} occurrences Sorted by their anchors.
 */
function removeCoveredOccurrences(occurrences) {
  const covered = new Set();
  for (const [index, occurrence] of occurrences.entries()) {
    if (!occurrence.isWrapped) continue;
    const [start, end] = getExtent([occurrence]);
    let [first, last] = [index, index];
    while (occurrences[first - 1]?.anchor[1] > start) first--;
    while (occurrences[last + 1]?.anchor[0] < end) last++;
    for (const other of occurrences.slice(first, last + 1)) {
      if (isCoveredBy(other, occurrence)) covered.add(other);
      if (isCoveredBy(occurrence, other)) covered.add(occurrence);
    }
  }
  return occurrences.filter((occurrence) => !covered.has(occurrence));
}

/**
 * Moves a code to the adjacent entry that has its message, so that the error is counted once.
 * @param {Occurrence[]} occurrences
 * @param {Set<string>} messageKeys
 */
function joinCodes(occurrences, messageKeys) {
  for (const code of occurrences.filter(({ isCode }) => isCode)) {
    const { doc, entryIndex } = code;
    const indices = [entryIndex, entryIndex + 1, entryIndex - 1];
    code.entryIndex = indices.find((index) => messageKeys.has(toKey(doc, index))) ?? entryIndex;
  }
  return occurrences.sort((a, b) => a.entryIndex - b.entryIndex);
}

/**
 * @param {Occurrence} occurrence
 * @param {Occurrence} other
 */
function isCoveredBy({ anchor, letterCount }, other) {
  return (
    letterCount < other.letterCount &&
    other.spans.some(([start, end]) => start <= anchor[0] && anchor[1] <= end)
  );
}

/**
 * Returns whether `occurrence` overlaps `group`, or is the message for its code or the reverse.
 * @param {Occurrence[]} group
 * @param {Occurrence} occurrence
 */
function isRelated(group, occurrence) {
  const siblings = group.filter(({ doc }) => doc === occurrence.doc);
  const isComplement = siblings.length === 1 && siblings[0].isCode !== occurrence.isCode;
  const isOverlapping = group.some(({ spans }) =>
    spans.some(([start, end]) => occurrence.spans.some(([from, to]) => start < to && from < end)),
  );
  return isComplement || isOverlapping;
}

/**
 * @param {Haystack} haystack
 * @param {Occurrence[]} occurrences
 * @param {Set<string>} messageKeys
 * @returns {OccurrenceGroup}
 */
function createGroup(haystack, occurrences, messageKeys) {
  const { entries, entryStarts, text } = haystack;
  let [start, end] = getExtent(occurrences);
  const lowest = entryStarts[haystack.getEntryIndex(start)];
  const nextIndex = haystack.getEntryIndex(end - 1) + 1;
  const highest = entryStarts[nextIndex] - 1;
  const isExcerpt = entries[occurrences[0].entryIndex].isChunk;
  if (!isExcerpt) {
    const isRepeated = occurrences.some(({ doc }) => messageKeys.has(toKey(doc, nextIndex)));
    const nextLine = isRepeated ? "" : haystack.getWrappedLine(nextIndex);
    return { occurrences, textSpan: [lowest, highest], nextLine, isExcerpt };
  }
  for (let count = 0; start > lowest && count < EXCERPT_WORD_COUNT;)
    count += Number(text[--start] === " ");
  for (let count = 0; end < highest && count < EXCERPT_WORD_COUNT;)
    count += Number(text[end++] === " ");
  return { occurrences, textSpan: [start, end], nextLine: "", isExcerpt };
}

/**
 * Returns the smallest text span that contains all `occurrences`.
 * @param {Occurrence[]} occurrences
 */
function getExtent(occurrences) {
  return occurrences.reduce(
    ([start, end], { spans }) => [
      Math.min(start, spans[0][0]),
      Math.max(end, spans[spans.length - 1][1]),
    ],
    [Infinity, 0],
  );
}
