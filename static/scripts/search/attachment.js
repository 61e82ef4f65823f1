// The log files attached to the search box. The box displays only a caption with names and sizes.
// Replacing or deleting the entire caption removes them, and partial edits are ignored.

import { formatLabel } from "../common/labels.js";

export class LogAttachment {
  /** @type {Blob[] | undefined} */
  logs;
  caption = "";

  /** @param {HTMLTextAreaElement} input */
  constructor(input) {
    this.input = input;
    input.addEventListener("paste", () => this.logs && input.select());
    input.addEventListener("beforeinput", (event) => {
      if (!this.logs || isAllSelected(input)) this.removeLogs();
      else event.preventDefault();
    });
    // IME composition events are not cancelable, so the caption is restored after the edit.
    input.addEventListener("input", (event) => {
      if (!this.logs || !input.value) return this.removeLogs();
      input.value = this.caption;
      event.stopPropagation();
    });
  }

  /** @param {Blob[]} logs */
  attachLogs(logs) {
    this.logs = logs;
    this.input.value = this.caption = logs.map(formatCaption).join(", ");
    this.input.classList.add("attached");
  }

  removeLogs() {
    this.logs = undefined;
    this.input.classList.remove("attached");
  }
}

/** @param {HTMLTextAreaElement} input */
function isAllSelected({ selectionStart, selectionEnd, value }) {
  return selectionStart === 0 && selectionEnd === value.length;
}

/** @param {Blob} log */
function formatCaption(log) {
  const name = log instanceof File ? log.name : formatLabel("pasted_text");
  return formatLabel("attached_log", { name, size: formatFileSize(log.size) });
}

/** @param {number} bytes */
function formatFileSize(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
