// Every value that affects a ranking or a verdict. docs/search.md explains the scales, and
// tests/cli/search/verdicts.rs tests the effect of a change.

/**
 * The confidence points of a word, such as "the", "file", "quota" and "HostKeyCallback". They do not
 * depend on other records, so a message gets the same verdict among 100 records as among 100,000.
 */
export const WORD_POINTS = { stop: 1, common: 2, rare: 4, long: 6 };

/** The confidence points of every other signal, for or against a match. */
export const EVIDENCE = { weak: 2, moderate: 5, strong: 10 };

/** The confidence that is required to report an error as found, and as confident, and to store
 * the link from an issue. */
export const THRESHOLD = { found: 10, confident: 12, confidentWhenFuzzy: 20, stored: 13 };

/** Limits on what is plausible for a short message and its values. */
export const WORD_COUNT = {
  /** A message of about this many words can occur in unrelated text by chance. */
  shortMessage: 4,
  /** The prose words of a value that is a name, if fixed text encloses it. */
  name: 3,
};

/**
 * Weights of the text score, which measures how specific a match is. The unit is the IDF of a word:
 * about 4 for "failed", 10 for "socket", and 20 for a word in only one message.
 */
export const SCORE = {
  /** Per pair of message words that are also adjacent in the line. */
  adjacentWords: 3,
  /** Per word that is inserted into the message or deleted from it, up to `maxEditsPerGap`. */
  edit: -2,
  maxEditsPerGap: 7,
  /** The fraction of its IDF that is subtracted for a word missing from the line. */
  missingWord: 0.6,
  /** The multiplier for a note, whose title is not program output. */
  note: 0.7,
  /** The score of a code without its message. */
  code: 15,
  /** The minimum score of a listed page: absolute, and as a fraction of the best score. */
  minListed: 14,
  minFractionOfBest: 0.3,
  /** Two matches conflict if one covers more than this fraction of the other. */
  maxOverlap: 0.3,
};

/** Weights for keyword queries, in the same unit as `SCORE`. */
export const KEYWORD_SCORE = {
  /** IDF multipliers for a word in prose, and for a completed or corrected word. */
  prose: 0.6,
  inexact: 0.75,
  /** The IDF of a word that is not in the index, and the minimum IDF of any word. */
  unknownWord: 10,
  minWordWeight: 3,
  /** The fraction of the query's total IDF that a page must contain. */
  minCoverage: 0.7,
  /** The query equals the page's tag, class or repository. */
  name: 6,
  /** The title contains no other word than the query. */
  fullTitle: 3,
};
