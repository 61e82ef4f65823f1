// The panel below a search box: filters, status line, progress bar and results.

import { createElement, setChildren } from "../common/dom.js";
import { formatLabel } from "../common/labels.js";

/** @import { SearchBox } from "../common/box.js" */
/** @import { Child } from "../common/dom.js" */

/** The delay before the progress bar appears, which prevents flicker on fast searches. */
const PROGRESS_DELAY_MS = 250;

export class ResultsPanel {
  status = createElement("p", { className: "status", ariaHidden: "true" });
  tools = createElement("div", { className: "tools" });
  progress = createElement("progress", { hidden: true, ariaLabel: formatLabel("searching") });
  list = createElement("div", {});
  progressTimer = 0;

  /**
   * @param {SearchBox} box
   * @param {HTMLElement} filters
   * @param {AbortSignal} signal Aborted when the page is replaced.
   */
  constructor({ root, input, results }, filters, signal) {
    this.element = results;
    this.input = input;
    this.isPopup = root.matches(".compact");
    // The live region is outside the panel, because screen readers do not announce a region that
    // was hidden just before its update.
    this.liveRegion = root.appendChild(createElement("p", { className: "unseen", role: "status" }));
    const bar = createElement("div", { className: "bar" }, this.status, this.tools);
    results.replaceChildren(filters, bar, this.progress, this.list);
    // The panel is already visible if the user was waiting for the script to load.
    if (!results.hidden) this.showProgressBar([]);
    if (!this.isPopup) return;
    input.addEventListener("focus", () => (results.hidden = !input.value));
    this.list.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("a")) results.hidden = true;
    });
    /** @param {Event} event */
    const closeIfOutside = (event) =>
      event.composedPath().includes(root) || (results.hidden = true);
    for (const type of ["pointerdown", "focusin"])
      document.addEventListener(type, closeIfOutside, { signal });
  }

  getHitLinks() {
    return Array.from(this.list.querySelectorAll(/** @type {"a"} */ (".hit a")));
  }

  /** @param {Child[]} tools The buttons to display during the search. */
  scheduleProgressBar(tools) {
    this.list.ariaBusy = "true";
    this.progress.removeAttribute("value");
    clearTimeout(this.progressTimer);
    this.progressTimer = setTimeout(() => this.showProgressBar(tools), PROGRESS_DELAY_MS);
  }

  /** @param {Child[]} tools */
  showProgressBar(tools) {
    this.status.textContent = this.liveRegion.textContent = formatLabel("searching");
    setChildren(this.tools, tools);
    this.progress.hidden = this.element.hidden = false;
  }

  /** @param {number} fraction The completed fraction, from 0 to 1. */
  updateProgress(fraction) {
    this.progress.value = fraction;
    if (!this.progress.hidden)
      this.status.textContent = formatLabel("reading_log", { percent: Math.floor(100 * fraction) });
  }

  /**
   * @param {string} status
   * @param {Child[]} content
   * @param {Child[]} [tools]
   */
  showResults(status, content, tools = []) {
    clearTimeout(this.progressTimer);
    this.status.textContent = this.liveRegion.textContent = status;
    const focusedElement = this.element.querySelector(":focus-visible");
    setChildren(this.tools, tools);
    setChildren(this.list, content);
    // If a keyboard user's button has been replaced, the focus would move to the document.
    if (focusedElement && !focusedElement.isConnected) this.input.focus({ preventScroll: true });
    this.list.ariaBusy = null;
    this.progress.hidden = true;
    this.element.hidden = false;
  }
}
