// Selects the parts of a log that may contain a documented error, and their candidate documents.
//
// The filter has false positives but no false negatives. In a log, the engine matches only codes
// and exact messages, and the filter's conditions are weaker than the engine's.

import { listLeadingParts } from "../engine/message.js";
import { NUMERIC_CODE } from "../transport/patterns.js";
import { AnchorIndex } from "./anchors.js";
import { createOccurrence, groupOccurrences } from "./occurrences.js";
import { MessagePattern } from "./pattern.js";

/** @import { Doc } from "../engine/index.js" */
/** @import { Haystack, Span } from "./haystack.js" */
/** @import { Occurrence } from "./occurrences.js" */

export class LogFilter {
  /** @type {MessagePattern[]} */
  patterns = [];
  /** Indexes the longest segment of each of `patterns`. */
  anchors = new AnchorIndex();
  /**
   * The documents for each code that consists of digits.
   * @type {Map<string, Doc[]>}
   */
  numericCodes = new Map();

  /** @param {Doc} doc */
  addDocument(doc) {
    if (doc.kind !== "error") return;
    for (const parts of [doc.parts, ...listLeadingParts(doc.parts)])
      this.addPattern(new MessagePattern(doc, parts));
    const digits = /^-*(\d+)$/.exec(doc.code)?.[1];
    if (digits) this.numericCodes.set(digits, [...(this.numericCodes.get(digits) ?? []), doc]);
    else if (doc.code) this.addPattern(new MessagePattern(doc, [doc.code], true));
  }

  /** @param {MessagePattern} pattern */
  addPattern(pattern) {
    if (pattern.segments.length === 0) return;
    this.anchors.addNeedle(this.patterns.length, pattern.segments[pattern.anchorIndex].letters);
    this.patterns.push(pattern);
  }

  /**
   * Returns the groups of occurrences in `haystack`, in log order.
   * @param {Haystack} haystack
   */
  findGroups(haystack) {
    const occurrences = this.findNumericCodes(haystack);
    this.anchors.findNeedles(haystack.letters, (patternIndex, start) => {
      const pattern = this.patterns[patternIndex];
      const spans = pattern.findSpans(haystack, start)?.map((span) => haystack.getTextSpan(span));
      if (!spans) return;
      const { doc, isCode, letterCount, anchorIndex } = pattern;
      occurrences.push(
        createOccurrence(haystack, { doc, isCode, letterCount, spans, anchor: spans[anchorIndex] }),
      );
    });
    return groupOccurrences(haystack, occurrences);
  }

  /**
   * @param {Haystack} haystack
   * @returns {Occurrence[]}
   */
  findNumericCodes(haystack) {
    if (this.numericCodes.size === 0) return [];
    return [...haystack.text.matchAll(NUMERIC_CODE)].flatMap(({ 0: code, index }) => {
      const digits = code.slice(code.search(/\d/));
      /** @type {Span} */
      const anchor = [index, index + code.length];
      return (this.numericCodes.get(digits) ?? []).map((doc) =>
        createOccurrence(haystack, {
          doc,
          isCode: true,
          letterCount: digits.length,
          spans: [anchor],
          anchor,
        }),
      );
    });
  }
}
