// Renders the tips and links that follow an inconclusive search. No link contains the query text.

import { createButton, createElement } from "../common/dom.js";
import { formatLabel } from "../common/labels.js";

/** @import { Answer } from "../engine/answer.js" */
/** @import { FilterControls } from "./filters.js" */
/** @import { Site } from "./main.js" */

const OWNER_AND_NAME = /^[\w.-]+\/[\w.-]+$/;

/** A query with more words gets the tip for pasted text. */
const MAX_KEYWORD_COUNT = 8;

/**
 * Renders suggestions for a search without results.
 * @param {FilterControls} filters
 * @param {string | Blob[]} text
 */
export async function renderSearchTips(filters, text) {
  if (filters.hasValues()) return renderFilterAdvice(filters, formatLabel("tip_for_filters"));
  const isShortQuery =
    typeof text === "string" && text.trim().split(/\s+/).length <= MAX_KEYWORD_COUNT;
  return createElement(
    "p",
    { className: "advice" },
    formatLabel(isShortQuery ? "tip_for_words" : "tip_for_paste"),
  );
}

/**
 * Renders the note that the filters exclude `count` errors that are in the text.
 * @param {number} count
 * @param {FilterControls} filters
 */
export function renderHiddenNote(count, filters) {
  return renderFilterAdvice(filters, formatLabel("hidden_by_filters", { count }));
}

/**
 * Renders the completions of a partial filter value, or else `text`, and a clear button.
 * @param {FilterControls} filters
 * @param {string} text
 */
async function renderFilterAdvice(filters, text) {
  const choices = (await filters.findCorrections()).map(({ value, applyValue }) =>
    createButton(value, applyValue),
  );
  return createElement(
    "p",
    { className: "advice choices" },
    createElement("span", {}, choices.length > 0 ? formatLabel("did_you_mean") : text),
    ...choices,
    createButton(formatLabel("clear_filters"), () => filters.clearValues()),
  );
}

/**
 * @param {Answer} answer
 * @param {Site} site
 */
export async function renderNextSteps(answer, { host, engine }) {
  const repo = answer.hits.find((hit) => hit.repo)?.repo ?? (await engine.getMainRepo()) ?? "";
  const steps = [
    [
      formatTrackerUrl(SEARCH_SETTINGS.issues, repo),
      repo ? formatLabel("issues_of", { repo }) : formatLabel("search_issues"),
    ],
    [formatTrackerUrl(SEARCH_SETTINGS.report, repo), formatLabel("report_error")],
    [host.href("index.html"), formatLabel("browse_site")],
  ];
  const links = steps.map(
    ([href, text]) => href && createElement("a", { href, rel: "nofollow noreferrer" }, text),
  );
  const question = formatLabel(answer.verdict === "likely" ? "not_your_error" : "next_steps");
  return createElement(
    "p",
    { className: "advice next" },
    createElement("span", {}, question),
    ...links,
  );
}

/**
 * @param {TrackerUrlTemplate | null} template
 * @param {string} repo
 */
function formatTrackerUrl(template, repo) {
  if (!template?.url.includes("{repo}")) return template?.url;
  if (!repo || (template.needsOwner && !OWNER_AND_NAME.test(repo))) return undefined;
  return template.url.replaceAll("{repo}", repo.split("/").map(encodeURIComponent).join("/"));
}
