// The part of a search box that runs before the search script has loaded. It preserves any text,
// paste, dropped file or Enter key press that arrives in the meantime.

import { createButton, createElement, setChildren } from "./dom.js";
import { formatLabel } from "./labels.js";
import { loadOnce } from "./lazy.js";

/** @import { SearchController } from "../search/controller.js" */

/** A longer paste is attached as a log, because a textarea takes seconds to lay it out. */
const MAX_INLINE_PASTE_LENGTH = 50_000;

export class SearchBox {
  /**
   * @param {HTMLElement} root The element with the class `finder`.
   * @param {(box: SearchBox) => Promise<SearchController>} attachController Loads the search script
   *   and creates the controller of `box`.
   */
  constructor(root, attachController) {
    this.root = root;
    this.input = /** @type {HTMLTextAreaElement} */ (root.querySelector("textarea"));
    this.results = /** @type {HTMLElement} */ (root.querySelector("#search-results"));

    this.getController = loadOnce(() => attachController(this));
    this.isLoaded = false;
    this.addEventListeners();
    this.addFileButton();
  }

  /** Returns the controller. If loading fails, shows an error and returns `undefined`. */
  async loadController() {
    try {
      const controller = await this.getController();
      this.isLoaded = true;
      return controller;
    } catch {
      this.showNotice(
        createElement("p", { className: "hint", role: "alert" }, formatLabel("search_unavailable")),
      );
    }
  }

  /** Like `loadController`, but shows a progress bar while the script loads. */
  loadControllerWithProgress() {
    if (!this.isLoaded) {
      const text = formatLabel("searching");
      this.showNotice(
        createElement("p", { className: "hint" }, text),
        createElement("progress", { ariaLabel: text }),
      );
    }
    return this.loadController();
  }

  /** @param {Node[]} notice */
  showNotice(...notice) {
    setChildren(this.results, notice);
    this.results.hidden = false;
  }

  addEventListeners() {
    const { root, input } = this;
    for (const type of ["focusin", "dragenter"])
      root.addEventListener(type, () => this.loadController());
    input.addEventListener("input", () => this.loadControllerWithProgress());
    input.addEventListener("keydown", async (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      (await this.loadControllerWithProgress())?.submitSearch();
    });
    input.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text") ?? "";
      const logs =
        text.length > MAX_INLINE_PASTE_LENGTH
          ? [new Blob([text])]
          : [...(event.clipboardData?.files ?? [])];
      // Word processors add an image of the copied text to the clipboard. Ignore it.
      this.searchLogFiles(
        logs.filter(({ type }) => !type.startsWith("image/")),
        event,
      );
    });
    root.addEventListener(
      "dragover",
      (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
    );
    root.addEventListener("drop", (event) =>
      this.searchLogFiles([...(event.dataTransfer?.files ?? [])], event),
    );
  }

  /** Adds a file picker button for users who cannot drag and drop. */
  addFileButton() {
    const picker = createElement("input", { type: "file", multiple: true });
    picker.addEventListener("change", (event) => {
      this.searchLogFiles([...(picker.files ?? [])], event);
      picker.value = "";
    });
    const button = createButton(formatLabel("choose_file"), () => picker.click());
    this.root.querySelector(":scope > .hint")?.append(" ", button);
  }

  /**
   * @param {Blob[]} logs
   * @param {Event} event
   */
  async searchLogFiles(logs, event) {
    if (logs.length === 0) return;
    event.preventDefault();
    (await this.loadControllerWithProgress())?.searchLogs(logs);
  }
}
