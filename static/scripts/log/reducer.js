// Reduces a log to the few entries that the search engine has to match.

import { EntryReader, MAX_MESSAGE_LINE_COUNT } from "../transport/entries.js";
import { countBytes } from "../transport/utf8.js";
import { CONTEXT_ENTRY_COUNT, Haystack } from "./haystack.js";
import { computeSignature } from "./signature.js";

/** @import { LogEntry } from "../engine/entries.js" */
/** @import { LogFilter } from "./filter.js" */
/** @import { OccurrenceGroup } from "./occurrences.js" */

export const MAX_ENTRY_COUNT = 50_000;
/** The limit in bytes for the total text of the retained entries. */
const MAX_TEXT_SIZE = 100_000_000;
/** The result for an entry depends on this many entries on each side, including unfinished ones. */
const MARGIN_ENTRY_COUNT = CONTEXT_ENTRY_COUNT + MAX_MESSAGE_LINE_COUNT + 1;

export class LogReducer {
  entryReader = new EntryReader();
  /** The number of leading entries of `entryReader` that have been counted, and are context. */
  countedLength = 0;
  /**
   * The first entry with each signature.
   * @type {Map<string, LogEntry>}
   */
  entriesBySignature = new Map();
  textSize = 0;

  /** @param {LogFilter} filter */
  constructor(filter) {
    this.filter = filter;
  }

  isOverLimit() {
    return this.entriesBySignature.size > MAX_ENTRY_COUNT || this.textSize > MAX_TEXT_SIZE;
  }

  /** @param {string} text The next part of the log. */
  writeText(text) {
    this.entryReader.writeText(text);
    const { entries } = this.entryReader;
    // A batch is at least as long as its margins, so that no entry is filtered more than twice.
    if (entries.length < 4 * MARGIN_ENTRY_COUNT) return;
    this.countEntries(entries.length - MARGIN_ENTRY_COUNT);
    entries.splice(0, entries.length - 2 * MARGIN_ENTRY_COUNT);
    this.countedLength = MARGIN_ENTRY_COUNT;
  }

  /** Counts the remaining entries, and returns the distinct entries in log order. */
  finish() {
    this.countEntries(this.entryReader.finish().length);
    return [...this.entriesBySignature.values()];
  }

  /**
   * Filters and counts the entries from `countedLength` to `end`.
   * @param {number} end
   */
  countEntries(end) {
    const haystack = new Haystack(this.entryReader.entries);
    for (const group of this.filter.findGroups(haystack)) {
      const { entryIndex } = group.occurrences[0];
      if (entryIndex >= this.countedLength && entryIndex < end) this.countGroup(haystack, group);
    }
  }

  /**
   * @param {Haystack} haystack
   * @param {OccurrenceGroup} group
   */
  countGroup(haystack, group) {
    const signature = computeSignature(haystack, group);
    let entry = this.entriesBySignature.get(signature);
    if (!entry) {
      entry = {
        // The text is copied, because a slice would prevent garbage collection of its parent string.
        text: structuredClone(haystack.text.slice(...group.textSpan) + group.nextLine),
        count: 0,
        candidates: group.occurrences.map(({ doc }) => doc.number).sort((a, b) => a - b),
      };
      this.entriesBySignature.set(signature, entry);
      this.textSize += countBytes(entry.text);
    }
    entry.count += 1;
  }
}
