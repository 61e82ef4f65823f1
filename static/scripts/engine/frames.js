// Parses stack frames, and scores how well they match the source locations of a record.

import { countBelow } from "./dictionary.js";
import { foldText } from "./words.js";

/** @import { Doc } from "./index.js" */

/**
 * @typedef {object} Frame
 * @property {string[]} path The folded path components in reverse order, file name first.
 * @property {number} line The line number in the source file.
 * @property {number} row The row index in the paste.
 * @property {boolean} precedesError True if the frame is printed before its error, as in Python.
 * @property {boolean} isInTrace False for a location in a text line, such as a logger's
 *   `main.go:88`.
 */
/**
 * @typedef {object} FrameMatch
 * @property {number} similarity How well the path and the line number match, from 0 to 3.
 * @property {Frame} [frame] The best matching frame. Absent if no more than the file name matches.
 * @property {boolean} isThrowSite True if that frame threw the error.
 */

/** Matches a JVM frame anywhere in a line, because traces can be flattened or wrapped. */
const JVM_FRAME =
  /\bat\s{1,60}(?:[\w.@-]{0,80}\/){0,2}([\w$.<>-]{3,300})(?:\/[\w.]{1,40})?\(([\w$ .-]{1,120})(?::(\d{1,7}))?\)(?: ~?\[[^\]\n]{0,200}\])?/g;
/** Match Python, JavaScript and .NET frames that share a line with other text. */
const INLINE_FRAMES = [
  /\bFile "[^"\n]{1,300}", line \d+, in \S{1,200}(?= +\S)/g,
  /(?<=\S) +at (?:async |new )?[\w.<>$]{1,200}(?: \[as \w+\])? \([^\s()]{1,300}:\d+:\d+\)/g,
  /(?<=[\s\]:|]) at [^\s()]{1,300}:\d+:\d+(?!\S)/g,
  /(?<=\S) +at [\w.<>`]{1,200}\([^()\n]{0,300}\) in \S{1,300}:line \d+/g,
];
/** Matches a built-in Node.js module, which has no file extension: `node:internal/fs:12:3`. */
const NODE_MODULE = /\bnode:[\w/]{1,80}(?=:\d+:\d)/g;
const LOCATION = /\.[a-z]{1,5}(?::line |:|\((?=\d{1,7}[),])|", line | on line )(\d+)/g;
/** Matches IPython's `File ~/a.py:12, in f()` and its older format `~/a.py in f()`. */
const NOTEBOOK_FRAME = /(?<!\S)(\S{1,300}\.pyx?)(?::(\d+),)? in [\w<]/;
const MAX_PATH_LENGTH = 300;
/** The maximum number of rows between an error and its stack trace. */
const MAX_ROWS_TO_TRACE = 3;

/**
 * Moves each frame in `text` to its own line, and converts JVM package names to paths.
 * @param {string} text
 */
export function isolateFrames(text) {
  const withExtensions = text.replace(NODE_MODULE, "$&.js");
  const isolated = INLINE_FRAMES.reduce(
    (text, frame) => text.replace(frame, "\n$&\n"),
    withExtensions,
  );
  return isolated.replace(
    JVM_FRAME,
    (frame, /** @type {string} */ method, /** @type {string} */ file, line) => {
      if (!method.includes(".") || !/\.[a-z]+$|^Native Method$|^Unknown Source$/.test(file))
        return frame;
      const path = [...method.split(".").slice(0, -2), file.replaceAll(" ", "")].join("/");
      return `\nat ${path}:${line ?? 0}\n`;
    },
  );
}

/**
 * Returns the source locations in `text`, which is a stack frame or a log line.
 * @param {string} text
 * @param {number} row
 * @param {boolean} isInTrace
 * @returns {Frame[]}
 */
export function parseFrames(text, row, isInTrace) {
  const notebook = NOTEBOOK_FRAME.exec(text);
  if (notebook)
    return [
      {
        path: splitPathReversed(notebook[1]),
        line: Number(notebook[2] ?? 0),
        row,
        precedesError: true,
        isInTrace,
      },
    ];
  let from = 0;
  return Array.from(text.matchAll(LOCATION), ({ 0: suffix, 1: line, index }) => {
    const before = text.slice(Math.max(from, index - MAX_PATH_LENGTH), index).split(/[\s"'([]/);
    const path = before[before.length - 1] + suffix.split(/[:(" ]/)[0];
    from = index + suffix.length;
    return {
      path: splitPathReversed(path),
      line: Number(line),
      row,
      precedesError: suffix.includes('", line'),
      isInTrace,
    };
  });
}

/** @param {string} path */
function splitPathReversed(path) {
  return foldText(path)
    .replace(/@v\d[^/]*/, "")
    .split(/[\\/]+/)
    .reverse();
}

export class FrameIndex {
  /** @param {Frame[]} all The frames in paste order. */
  constructor(all) {
    this.all = all;
    this.rows = all.map((frame) => frame.row);
    /** @type {Map<string, Map<string, Frame>>} The distinct frames, by file name. */
    this.byFile = new Map();
    for (const frame of all) {
      const distinct = this.byFile.get(frame.path[0]) ?? new Map();
      this.byFile.set(frame.path[0], distinct.set(`${frame.path}:${frame.line}`, frame));
    }
  }

  /**
   * Returns the frames that can be the throw site of the error in `row`.
   * @param {number} row
   */
  findThrowSites(row) {
    const [first, end] = [countBelow(this.rows, row), countBelow(this.rows, row + 1)];
    const [before, after] = [this.all[first - 1], this.all[end]];
    const isAbove = before && (before.precedesError || before.row === row - 1);
    return [
      ...this.all.slice(first, end),
      ...(isAbove ? [before] : []),
      ...(after && !after.precedesError ? [after] : []),
    ];
  }

  /**
   * Returns the innermost frame of the stack trace of the error in `row`, if it has one.
   * @param {number} row
   */
  findInnermostFrame(row) {
    const belongsToError = (/** @type {Frame} */ frame) => frame.precedesError || frame.row > row;
    return this.findThrowSites(row).find(
      (candidate) =>
        candidate.isInTrace &&
        belongsToError(candidate) &&
        Math.abs(candidate.row - row) <= MAX_ROWS_TO_TRACE,
    );
  }

  /**
   * Returns the best match between the frames and `locations` for the error in `row`.
   * @param {Doc["locations"]} locations
   * @param {number} row
   */
  findBestMatch(locations, row) {
    /** @type {FrameMatch} */
    let best = { similarity: 0, isThrowSite: false };
    if (this.all.length === 0) return best;
    const throwSites = this.findThrowSites(row);
    for (const [file, line] of locations) {
      const path = splitPathReversed(file);
      const sameFileFrames = this.byFile.get(path[0])?.values() ?? [];
      for (const frame of [
        ...throwSites.filter((frame) => frame.path[0] === path[0]),
        ...sameFileFrames,
      ]) {
        const frameMatch = scoreFrameMatch(path, line, frame, throwSites.includes(frame));
        if (compareFrameMatches(frameMatch, best) > 0) best = frameMatch;
      }
    }
    return best;
  }
}

/**
 * @param {string[]} path A reversed path with the same file name as `frame`.
 * @param {number} line
 * @param {Frame} frame
 * @param {boolean} isThrowSite
 * @returns {FrameMatch}
 */
function scoreFrameMatch(path, line, frame, isThrowSite) {
  let sharedCount = 1;
  while (sharedCount < path.length && path[sharedCount] === frame.path[sharedCount]) sharedCount++;
  const comparableCount = Math.min(path.length, frame.path.length);
  const isOtherDirectory = sharedCount === 1 && comparableCount > 1;
  const lineSimilarity = 1 / Math.log2(2 + Math.abs(frame.line - line));
  return isOtherDirectory
    ? { similarity: lineSimilarity, isThrowSite: false }
    : {
        similarity: sharedCount / comparableCount + lineSimilarity - 1 / sharedCount + 1,
        frame,
        isThrowSite,
      };
}

/**
 * @param {FrameMatch} a
 * @param {FrameMatch} b
 */
function compareFrameMatches(a, b) {
  return Number(a.isThrowSite) - Number(b.isThrowSite) || a.similarity - b.similarity;
}
