// Searches a log of any length on the main thread, yielding regularly so that the page stays
// responsive. A worker would be simpler, but browsers do not start workers from file:// URLs.
//
// src/lookup/log/ is the Rust implementation, with the same module and function names. Both must
// pass the cases in tests/logs.json, and a differential test compares their results.

import { formatLabel } from "../common/labels.js";
import { LogFilter } from "./filter.js";
import { LogReducer, MAX_ENTRY_COUNT } from "./reducer.js";
import { readLogs } from "./source.js";

/** @import { Answer } from "../engine/answer.js" */
/** @import { LogEntry } from "../engine/entries.js" */
/** @import { Doc } from "../engine/index.js" */
/** @import { Engine, SearchOptions } from "../engine/main.js" */

/** @typedef {{ signal?: AbortSignal, onProgress?: (progress: number) => void }} ProgressOptions */
/** @typedef {(progress: number) => Promise<void> | undefined} YieldFunction */

/**
 * In UTF-16 code units. Text up to this length is searched as a paste, which also finds reworded
 * messages and fuzzy matches.
 */
const MAX_PASTE_LENGTH = 70_000;
/** The time after which the search yields to the event loop. */
const TIME_SLICE_MS = 30;
/** The progress value at the end of each stage. The remaining range is for matching the entries. */
const STAGE_ENDS = { loading: 0.1, reading: 0.9 };

/**
 * For each build of the site, its filter and the reduced entries of each log. "Show more" uses the
 * cached entries instead of reading the log again.
 * @type {WeakMap<Doc[], { filter: LogFilter, entriesByLog: WeakMap<Blob[], LogEntry[]> }>}
 */
const siteCache = new WeakMap();

/**
 * Searches `logs`. Rejects with a RangeError that has a localized message if one cannot be read
 * completely or exceeds a limit.
 * @param {Engine} engine
 * @param {Blob[]} logs Plain or gzipped, in UTF-8 or UTF-16.
 * @param {SearchOptions & ProgressOptions} [options]
 * @returns {Promise<Answer>}
 */
export async function searchLogs(engine, logs, { signal, onProgress, ...options } = {}) {
  const paste = await readPaste(logs);
  if (paste !== undefined) return engine.answer(paste, options);

  const yieldIfDue = createYieldFunction({ signal, onProgress });
  const { filter, entriesByLog } = await loadSite(engine, yieldIfDue);
  const entries = entriesByLog.get(logs) ?? (await reduceLogs(logs, filter, yieldIfDue));
  entriesByLog.set(logs, entries);
  return engine.answerLog(entries, {
    ...options,
    onProgress: (/** @type {number} */ matchedCount) =>
      yieldIfDue(interpolateProgress(STAGE_ENDS.reading, 1, matchedCount / entries.length)),
  });
}

/**
 * Returns the text of `logs`, or `undefined` if it is longer than `MAX_PASTE_LENGTH`.
 * @param {Blob[]} logs
 */
async function readPaste(logs) {
  let paste = "";
  for await (const { text } of readLogs(logs)) {
    paste += text;
    if (paste.length > MAX_PASTE_LENGTH) return undefined;
  }
  return paste;
}

/**
 * Returns the `siteCache` entry for the documents of `engine`, and creates it if necessary.
 * @param {Engine} engine
 * @param {YieldFunction} yieldIfDue
 */
async function loadSite(engine, yieldIfDue) {
  const documents = await engine.loadDocuments((progress) =>
    yieldIfDue(progress * STAGE_ENDS.loading),
  );
  let site = siteCache.get(documents);
  if (!site) {
    site = { filter: new LogFilter(), entriesByLog: new WeakMap() };
    for (const doc of documents) {
      site.filter.addDocument(doc);
      await yieldIfDue(STAGE_ENDS.loading);
    }
    siteCache.set(documents, site);
  }
  return site;
}

/**
 * @param {Blob[]} logs
 * @param {LogFilter} filter
 * @param {YieldFunction} yieldIfDue
 */
async function reduceLogs(logs, filter, yieldIfDue) {
  const reducer = new LogReducer(filter);
  for await (const { text, progress } of readLogs(logs)) {
    reducer.writeText(text);
    if (reducer.isOverLimit()) {
      throw new RangeError(formatLabel("log_too_varied", { count: MAX_ENTRY_COUNT }));
    }
    await yieldIfDue(interpolateProgress(STAGE_ENDS.loading, STAGE_ENDS.reading, progress));
  }
  return reducer.finish();
}

/**
 * Returns a function to await after each small step. It throws if `signal` is aborted. Once every
 * `TIME_SLICE_MS`, it calls `onProgress` and yields to the event loop.
 * @param {ProgressOptions} options
 * @returns {YieldFunction}
 */
function createYieldFunction({ signal, onProgress }) {
  let sliceStart = performance.now();
  return (progress) => {
    signal?.throwIfAborted();
    if (performance.now() - sliceStart < TIME_SLICE_MS) return undefined;
    onProgress?.(progress);
    return waitForNextTask().then(() => void (sliceStart = performance.now()));
  };
}

/** Uses a MessageChannel, because browsers throttle timers in background tabs. */
function waitForNextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });
}

/**
 * Maps `fraction`, which is between 0 and 1, to the range from `start` to `end`.
 * @param {number} start
 * @param {number} end
 * @param {number} fraction
 */
function interpolateProgress(start, end, fraction) {
  return start + fraction * (end - start);
}
