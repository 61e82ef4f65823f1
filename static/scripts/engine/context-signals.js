// Computes signals from the context of a match: stack frames, language, exception class and log
// level. They disambiguate duplicate messages, and reject the same text from an unrelated program.

import { createSignal } from "./confidence.js";
import { detectFileLanguage, detectErrorLanguages } from "./languages.js";
import { LINE_LEVEL } from "./paste.js";
import { getLiteralWords, isDistinctCode } from "./message.js";
import { EVIDENCE, WORD_COUNT } from "./weights.js";

/** @import { FrameMatch } from "./frames.js" */
/** @import { Line, Paste } from "./paste.js" */
/** @import { LineMatch } from "./matches.js" */

/** Matches an exception class directly before a message: `ValueError: ` or `[IOException] `. */
const PRECEDING_CLASS = /\b([A-Z]\w{0,80}(?:Error|Exception))\]?:? *$/;
const MAX_CLASS_LENGTH = 100;
const GENERIC_CLASS = /^(?:error|exception)$/i;
/** A shorter project name, such as `go`, occurs in too many unrelated texts. */
const MIN_PROJECT_NAME_LENGTH = 3;

/**
 * Adds the context in `paste` to the score and the signals of `scoredMatch`.
 * @param {LineMatch} scoredMatch
 * @param {Paste} paste
 */
export function addContextSignals(scoredMatch, paste) {
  const frameMatch = paste.frames.findBestMatch(scoredMatch.doc.locations, scoredMatch.line.row);
  scoredMatch.score += frameMatch.similarity;
  if (frameMatch.frame) scoredMatch.signals.push(createFrameSignal(scoredMatch, frameMatch));
  else addOriginSignals(scoredMatch, paste);
  addClassSignals(scoredMatch);
  addLevelSignals(scoredMatch);
  return scoredMatch;
}

/**
 * @param {LineMatch} scoredMatch
 * @param {FrameMatch} frameMatch
 */
function createFrameSignal({ match }, { isThrowSite }) {
  // One file throws many errors, so the throw site is weaker evidence for a fuzzy match.
  const points = isThrowSite && match !== "similar" ? EVIDENCE.strong : EVIDENCE.moderate;
  return createSignal(
    points,
    `${isThrowSite ? "The throw site" : "A stack frame"} is in the record's source file.`,
  );
}

/**
 * Adds signals for whether the error comes from the record's project, when no frame matches.
 * @param {LineMatch} scoredMatch
 * @param {Paste} paste
 */
function addOriginSignals(scoredMatch, { frames, containsName }) {
  const { doc, line, signals } = scoredMatch;
  const paths = doc.locations.map(([file]) => file.split(/[\\/]/).reverse());
  const project = doc.repo.slice(doc.repo.lastIndexOf("/") + 1);
  const isNamed = project.length >= MIN_PROJECT_NAME_LENGTH && containsName(project);
  const trace = frames.findInnermostFrame(line.row);
  // A distinct code such as `API-06` identifies the error in any program that forwards it.
  const [start, end] = scoredMatch.spans[0].map((pasteOffset) => pasteOffset - line.offset);
  const isLanguageIndependent =
    scoredMatch.match === "code" && isDistinctCode(line.text.slice(start, end));
  const recordLanguages = isLanguageIndependent
    ? []
    : paths.flatMap(([file]) => detectFileLanguage(file) ?? []);
  const errorLanguages = recordLanguages.length > 0 ? detectErrorLanguages(line, trace) : [];
  if (
    errorLanguages.length > 0 &&
    !recordLanguages.some((language) => errorLanguages.includes(language))
  ) {
    signals.push(
      createSignal(
        -EVIDENCE.strong,
        `The record's language is ${recordLanguages[0]}, but the error's language is ${errorLanguages[0]}.`,
      ),
    );
  } else if (
    trace &&
    recordLanguages.length > 0 &&
    !isNamed &&
    !paths.some(([file, directory]) => containsName(directory ?? file))
  ) {
    signals.push(
      createSignal(-EVIDENCE.weak, "The record's source file is not in the stack trace."),
    );
  }

  // A logger's name is usually its class name, which equals the file name.
  const classes = paths.map(([file]) => file.split(".")[0]).filter((name) => /[A-Z]/.test(name));
  const name = isNamed ? project : classes.find((name) => hasName(line, name));
  if (name)
    signals.push(createSignal(EVIDENCE.weak, `The text contains the name ${name}.`, "name"));
}

/** @param {LineMatch} scoredMatch */
function addClassSignals(scoredMatch) {
  const { doc, line, signals } = scoredMatch;
  const recordClass = doc.errorClass.split(/\W/).pop();
  if (!recordClass) return;
  if (hasName(line, recordClass)) {
    if (!GENERIC_CLASS.test(recordClass))
      signals.push(
        createSignal(
          EVIDENCE.weak,
          `The line contains the record's class, ${recordClass}.`,
          "name",
        ),
      );
    return;
  }
  const start = scoredMatch.spans[0][0] - line.offset;
  const printedClass = PRECEDING_CLASS.exec(
    line.text.slice(Math.max(0, start - MAX_CLASS_LENGTH), start),
  )?.[1];
  // A lower-case name is a factory function, which does not appear in output.
  if (printedClass && /^[A-Z]/.test(recordClass)) {
    signals.push(
      createSignal(
        -EVIDENCE.moderate,
        `The record's class is ${recordClass}, but the line has ${printedClass}.`,
      ),
    );
  }
}

/**
 * @param {Line} line
 * @param {string} name
 */
function hasName({ text }, name) {
  return text.includes(name) && text.split(/[^\w-]+/).includes(name);
}

/** @param {LineMatch} scoredMatch */
function addLevelSignals({ doc, line, match, signals }) {
  const isWeak = match !== "pattern" || getLiteralWords(doc).length <= WORD_COUNT.shortMessage;
  if (line.level === LINE_LEVEL.failure || line.depth > 0) {
    signals.push(createSignal(EVIDENCE.weak, "The line reports a failure."));
  } else if (line.level === LINE_LEVEL.info && doc.severity !== "info" && isWeak) {
    signals.push(createSignal(-EVIDENCE.moderate, "The line has an informational log level."));
  }
}
