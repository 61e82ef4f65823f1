// Runs one search request against the engine. Rendering and history are handled by the caller.

import { formatLabel } from "../common/labels.js";
import { formatPageIds } from "./share-button.js";
import { formatStatus } from "./verdict.js";

/** @import { Answer } from "../engine/answer.js" */
/** @import { Hit } from "../engine/hits.js" */
/** @import { LogSearchOptions, Site } from "./main.js" */
/**
 * @typedef {object} SearchRequest
 * @property {string | Blob[]} text
 * @property {Record<string, string>} filters The filters that have a value.
 * @property {string[]} pageIds The ids from a shared link. If there are any, `text` is ignored.
 * @property {boolean} isNameLookup True on go.html, where `text` is tried as an id or code first.
 */
/**
 * @typedef {object} SearchResponse
 * @property {Answer} answer
 * @property {string} status The text of the status line.
 * @property {string} publicSearch The request as a query string, or "" if it must not be in a URL.
 */

/**
 * @param {Site} site
 * @param {SearchRequest} request
 * @param {LogSearchOptions} options
 * @returns {Promise<SearchResponse>}
 */
export async function runSearchRequest(site, request, options) {
  const { text, filters, pageIds } = request;
  if (pageIds.length > 0) return listSharedPages(site, pageIds);
  const [result, parameters] = await Promise.all([
    searchText(site, request, options),
    typeof text === "string" ? site.engine.toPublicSearch(text, filters) : undefined,
  ]);
  return { ...result, publicSearch: String(new URLSearchParams(parameters)) };
}

/**
 * Returns the pages whose id or code is the text of `request`, if that is a name lookup.
 * @param {Site} site
 * @param {SearchRequest} request
 */
export async function findNamedPages({ engine }, { text, isNameLookup }) {
  return isNameLookup && typeof text === "string" ? engine.resolve(text) : [];
}

/**
 * @param {Site} site
 * @param {SearchRequest} request
 * @param {LogSearchOptions} options
 */
async function searchText(site, request, options) {
  const { text, filters } = request;
  const namedPages = Object.keys(filters).length === 0 ? await findNamedPages(site, request) : [];
  if (namedPages.length > 1) {
    const status = formatLabel("choose_holder", { count: namedPages.length });
    return { answer: toListAnswer(namedPages, options.limit), status };
  }
  const answer = await site.answer(text, { ...options, ...filters });
  return { answer, status: formatStatus(answer) };
}

/**
 * @param {Site} site
 * @param {string[]} pageIds
 * @returns {Promise<SearchResponse>}
 */
async function listSharedPages({ engine }, pageIds) {
  const matches = await Promise.all(pageIds.map((id) => engine.resolve(id)));
  const pages = [...new Map(matches.flat().map((hit) => [hit.id, hit])).values()];
  const answer = toListAnswer(pages);
  return { answer, status: formatStatus(answer), publicSearch: formatPageIds(pages) };
}

/**
 * @param {Hit[]} pages
 * @param {number} [limit]
 * @returns {Answer}
 */
function toListAnswer(pages, limit) {
  return {
    verdict: pages.length > 0 ? "results" : "none",
    hits: pages.slice(0, limit),
    total: pages.length,
    found: 0,
    undocumentedCause: "",
  };
}
