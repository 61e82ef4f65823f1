// Controls one search box: starts searches, displays their results and saves them in the history.

import { createButton } from "../common/dom.js";
import { formatLabel } from "../common/labels.js";
import { LogAttachment } from "./attachment.js";
import { FilterControls } from "./filters.js";
import { handleKeyDown } from "./keys.js";
import { renderHiddenNote, renderNextSteps, renderSearchTips } from "./next-steps.js";
import { ResultsPanel } from "./panel.js";
import { findNamedPages, runSearchRequest } from "./requests.js";
import { ShareButton } from "./share-button.js";
import { SearchStore } from "./store.js";
import { renderHitLists, renderUndocumentedCause, shouldOpenFirstHit } from "./verdict.js";

/** @import { Answer } from "../engine/answer.js" */
/** @import { SearchBox } from "../common/box.js" */
/** @import { Site } from "./main.js" */
/** @import { SearchRequest } from "./requests.js" */

const INPUT_DEBOUNCE_MS = 60;
const INITIAL_HIT_LIMIT = 8;
/** "Show more" multiplies the limit by this, so that a few clicks reach thousands of hits. */
const HIT_LIMIT_FACTOR = 3;

export class SearchController {
  hitLimit = INITIAL_HIT_LIMIT;
  /** Aborted by the next search, so that a slow search cannot overwrite newer results. */
  currentSearch = new AbortController();
  debounceTimer = 0;
  /** @type {string[]} The page ids of a shared link, until the user starts another search. */
  pageIds = [];

  /**
   * @param {SearchBox} box
   * @param {Site} site
   * @param {string} role See roles.js.
   */
  constructor(box, site, role) {
    // A single-file bundle replaces pages within one document, so listeners must be removed.
    const pageLifetime = new AbortController();
    const { signal } = pageLifetime;
    document.addEventListener("faultbook:page", () => pageLifetime.abort(), { once: true });
    signal.addEventListener("abort", () => this.cancelSearch());

    this.site = site;
    this.role = role;
    this.input = box.input;
    this.attachment = new LogAttachment(box.input);
    this.filters = new FilterControls(site.engine);
    this.panel = new ResultsPanel(box, this.filters.element, signal);
    this.shareButton = new ShareButton(site);
    this.store = new SearchStore(site.host, role, signal);

    box.root.addEventListener("keydown", (event) => handleKeyDown(event, this));
    box.root.addEventListener("input", () => this.scheduleSearch());
    this.panel.list.addEventListener("click", (event) => this.handleResultClick(event));
    if (role === "search")
      addEventListener("hashchange", () => this.handleHashChange(), { signal });
  }

  /**
   * Searches for text that was entered while the script loaded, or else restores the saved search.
   * @param {string} [fallbackText] The text to search for if there is neither.
   */
  runInitialSearch(fallbackText) {
    if (this.input.value !== this.input.defaultValue) return this.startNewSearch();
    return this.restoreSearch(this.input.value || fallbackText);
  }

  /** Restores the search in the URL or history entry, with its scroll offset and focused hit. */
  async restoreSearch(fallbackText = "") {
    const search = this.store.readSearch();
    const { hitLimit, openedIndex, scroll } = this.store.readState();
    this.attachment.removeLogs();
    this.input.value = search.get("q") ?? fallbackText;
    this.filters.setValues(search);
    this.pageIds = search.getAll("id");
    this.hitLimit = hitLimit ?? INITIAL_HIT_LIMIT;
    if (!(await this.runSearch())) return;
    if (openedIndex !== undefined) this.panel.getHitLinks()[openedIndex]?.focus();
    if (scroll !== undefined) scrollTo(0, scroll);
  }

  /** Loads the search in a new fragment, or restores the fragment that an anchor link replaced. */
  handleHashChange() {
    if (this.store.readUrlSearch()) this.restoreSearch();
    else this.store.saveSearch(this.store.savedSearch, this.hitLimit);
  }

  /** @param {MouseEvent} event */
  handleResultClick(event) {
    const eventPath = event.composedPath();
    const openedIndex = this.panel.getHitLinks().findIndex((link) => eventPath.includes(link));
    if (openedIndex >= 0) this.store.saveOpenedHit(openedIndex);
  }

  /** Handles Enter: searches, then opens the first hit if the verdict allows it. */
  async submitSearch() {
    const request = this.createRequest();
    const answer = await this.startNewSearch(this.hitLimit);
    if (!answer) return;
    const namedPages = await findNamedPages(this.site, request);
    if (namedPages.length === 1) location.assign(this.site.host.href(namedPages[0].url));
    else if (shouldOpenFirstHit(answer, request.isNameLookup)) this.panel.getHitLinks()[0]?.click();
  }

  /** @param {Blob[]} logs */
  searchLogs(logs) {
    this.attachment.attachLogs(logs);
    return this.startNewSearch(INITIAL_HIT_LIMIT * HIT_LIMIT_FACTOR);
  }

  clearSearch() {
    if (this.attachment.logs) this.input.value = "";
    this.attachment.removeLogs();
    this.input.focus();
    this.input.select();
    // Unlike an assignment to `value`, this command can be undone.
    document.execCommand("delete");
    return this.startNewSearch();
  }

  scheduleSearch() {
    this.cancelSearch();
    this.debounceTimer = setTimeout(() => this.startNewSearch(), INPUT_DEBOUNCE_MS);
  }

  cancelSearch() {
    clearTimeout(this.debounceTimer);
    this.currentSearch.abort();
  }

  /** @returns {SearchRequest} */
  createRequest() {
    return {
      text: this.attachment.logs ?? this.input.value,
      filters: this.filters.getValues(),
      pageIds: this.pageIds,
      isNameLookup: this.role === "go",
    };
  }

  /** Searches after the user has changed the text or a filter. */
  startNewSearch(hitLimit = INITIAL_HIT_LIMIT) {
    this.pageIds = [];
    this.hitLimit = hitLimit;
    return this.runSearch();
  }

  /** @returns {Promise<Answer | undefined>} `undefined` if empty, canceled or failed. */
  async runSearch() {
    this.cancelSearch();
    const { signal } = (this.currentSearch = new AbortController());
    const request = this.createRequest();
    if (!this.input.value.trim() && !this.filters.hasValues() && this.pageIds.length === 0) {
      this.store.saveSearch("");
      this.panel.showResults("", []);
      this.panel.element.hidden = this.role !== "search";
      return;
    }
    this.panel.scheduleProgressBar([this.createRemoveLogButton()]);
    try {
      const { answer, status, publicSearch } = await runSearchRequest(this.site, request, {
        limit: this.hitLimit,
        signal,
        onProgress: (fraction) => signal.aborted || this.panel.updateProgress(fraction),
      });
      const content = await this.renderAnswer(answer, request);
      signal.throwIfAborted();
      this.store.saveSearch(publicSearch, this.hitLimit);
      const shareButton = this.shareButton.updateLink(publicSearch, answer);
      this.panel.showResults(status, content, [shareButton, this.createRemoveLogButton()]);
      return answer;
    } catch (error) {
      if (!signal.aborted) this.showError(/** @type {Error} */ (error));
    }
  }

  /**
   * @param {Answer} answer
   * @param {SearchRequest} request
   */
  async renderAnswer(answer, { text }) {
    const { verdict, hits, total } = answer;
    const needsNextSteps = verdict !== "confident" && verdict !== "results";
    const nextSteps = needsNextSteps && (await renderNextSteps(answer, this.site));
    // The next steps precede hits that are probably not the user's error.
    const shouldRenderStepsFirst = verdict === "uncertain" || verdict === "undocumented-cause";
    const remainingCount = total - hits.length;
    return [
      answer.hidden ? await renderHiddenNote(answer.hidden, this.filters) : undefined,
      ...renderUndocumentedCause(answer),
      verdict === "none" && !answer.hidden && (await renderSearchTips(this.filters, text)),
      shouldRenderStepsFirst && nextSteps,
      ...renderHitLists(answer, this.site.host),
      remainingCount > 0 &&
        createButton(formatLabel("show_more", { count: remainingCount }), () =>
          this.showMoreHits(),
        ),
      !shouldRenderStepsFirst && nextSteps,
    ];
  }

  async showMoreHits() {
    const previousCount = this.panel.getHitLinks().length;
    this.hitLimit *= HIT_LIMIT_FACTOR;
    if (await this.runSearch()) this.panel.getHitLinks()[previousCount]?.focus();
  }

  createRemoveLogButton() {
    return (
      this.attachment.logs && createButton(formatLabel("remove_log"), () => this.clearSearch())
    );
  }

  /** @param {Error} error */
  showError(error) {
    this.store.saveSearch("");
    const tools = [this.createRemoveLogButton()];
    // A `RangeError` means that the input was rejected, so a retry would fail too.
    if (error instanceof RangeError) return this.panel.showResults(error.message, [], tools);
    const retryButton = createButton(formatLabel("try_again"), () => this.runSearch());
    this.panel.showResults(
      formatLabel("search_failed", { reason: error.message }),
      [retryButton],
      tools,
    );
  }
}
