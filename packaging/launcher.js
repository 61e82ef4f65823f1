#!/usr/bin/env node
// The `faultbook` command of the npm package. It runs the binary in this platform's package, and
// passes on the arguments, standard I/O, signals and exit status.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

/** @type {NodeJS.Signals[]} */
const FORWARDED_SIGNALS = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"];
const EXIT_USAGE_OR_IO = 2;
/** A shell reports termination by a signal as this value plus the signal's number. */
const EXIT_SIGNAL_BASE = 128;

/**
 * @param {string} message
 * @returns {never}
 */
function exitWithError(message) {
  console.error(`error: ${message}`);
  process.exit(EXIT_USAGE_OR_IO);
}

function resolveBinary() {
  const packageName = `@faultbook/${process.platform}-${process.arch}`;
  const fileName = process.platform === "win32" ? "faultbook.exe" : "faultbook";
  try {
    return createRequire(import.meta.url).resolve(`${packageName}/${fileName}`);
  } catch {
    return exitWithError(
      `cannot find the package ${packageName}, which contains the faultbook binary. ` +
        "Either optional dependencies were omitted, or this platform has no binary.",
    );
  }
}

/**
 * Ends this process in the same way as the binary.
 *
 * @param {number | null} exitCode
 * @param {NodeJS.Signals | null} signal
 */
function propagateExit(exitCode, signal) {
  if (signal === null) process.exit(exitCode);
  // Removing the listener restores the signal's default action.
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
  // Node.js ignores some signals, such as SIGPIPE.
  process.exitCode = EXIT_SIGNAL_BASE + constants.signals[signal];
}

// The listeners are added first, so that no signal ends this process and leaves the binary running.
for (const signal of FORWARDED_SIGNALS) process.on(signal, () => child.kill(signal));
const binary = resolveBinary();
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => exitWithError(`cannot run ${binary}: ${error.message}`));
child.on("exit", propagateExit);
