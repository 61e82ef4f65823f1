// Entry point of the search script's user interface. Connects the engine to search boxes.

import { loadOnce } from "../common/lazy.js";
import { SearchController } from "./controller.js";
import { startSearchForRole } from "./roles.js";

/** @import { Answer } from "../engine/answer.js" */
/** @import { Engine, SearchOptions } from "../engine/main.js" */
/** @import { ProgressOptions } from "../log/main.js" */
/** @import { SearchBox } from "../common/box.js" */
/** @typedef {SearchOptions & ProgressOptions} LogSearchOptions */
/**
 * @typedef {object} Site
 * @property {Host} host
 * @property {Engine} engine
 * @property {(text: string | Blob | Blob[], options?: LogSearchOptions) => Promise<Answer>} answer
 */

/** A longer text is processed as a log, in time slices that keep the page responsive. */
const MAX_DIRECT_TEXT_LENGTH = 64_000;

/**
 * @param {Host} host
 * @param {SearchScript["createEngine"]} createEngine
 */
export function createSearcher(host, createEngine) {
  const engine = createEngine((path) => host.load(path));
  /** @type {() => Promise<typeof import("../log/main.js")>} */
  const loadLogScript = loadOnce(() => host.run(SEARCH_SETTINGS.logScript));

  /** @type {Site["answer"]} */
  async function answerQuery(text, options) {
    if (typeof text === "string" && text.length <= MAX_DIRECT_TEXT_LENGTH)
      return engine.answer(text, options);
    return (await loadLogScript()).searchLogs(
      engine,
      typeof text === "string" ? [new Blob([text])] : Array.isArray(text) ? text : [text],
      options,
    );
  }

  return {
    answer: answerQuery,

    /**
     * @param {SearchBox} box
     * @param {string} role The role of the page. See roles.js.
     */
    attachController(box, role) {
      const controller = new SearchController(box, { host, engine, answer: answerQuery }, role);
      startSearchForRole(controller);
      return controller;
    },
  };
}
