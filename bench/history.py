#!/usr/bin/env python3
"""Compare `faultbook scan --tags` with one checkout and one independent scan for each tag.

bench/history.py REPOSITORY PATTERN...    clones REPOSITORY, and does not modify it
"""

import argparse
import json
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import timing

Record = dict[str, Any]
# The releases that have each message, by its text without placeholder names.
Presence = dict[str, set[str]]

PLACEHOLDER = re.compile(r"\{[^{}]*\}")


def read_records(file: Path) -> list[Record]:
    return [json.loads(line) for line in file.read_text("utf-8").split("\n") if line]


def compute_key(message: str) -> str:
    return " ".join(PLACEHOLDER.sub("{}", message).split())


def expand_history(records: list[Record], versions: list[str]) -> Presence:
    presence: Presence = {}
    for record in records:
        for released in record.get("releaseHistory", {}).get("messages", []):
            key = compute_key(released.get("message", record["errorMessage"]))
            for first, last in released["releases"]:
                included = versions[versions.index(first) : versions.index(last) + 1]
                presence.setdefault(key, set()).update(included)
    return presence


def scan_each_tag(
    scan: timing.Command, clone: Path, releases: list[Record]
) -> tuple[Presence, float]:
    """Return the messages of each release, and the seconds for all checkouts and scans."""
    presence: Presence = {}
    seconds = 0.0
    for release in releases:
        out = clone.parent / f"{release['commit']}.jsonl"
        started = time.perf_counter()
        subprocess.run(["git", "checkout", "--quiet", release["commit"]], cwd=clone, check=True)
        # A scan fails if the release has no message in a supported language.
        timing.measure_run([*scan, "--out", out], success_codes=(0, 1))
        seconds += time.perf_counter() - started
        for record in read_records(out) if out.exists() else []:
            presence.setdefault(compute_key(record["errorMessage"]), set()).add(release["version"])
    return presence, seconds


def count_correct_versions(records: list[Record], versions: list[str], expected: Presence) -> int:
    """Count the records whose `since` and `until` are boundaries in the independent scans."""
    correct_count = 0
    for record in records:
        messages = [record["errorMessage"], *record.get("otherMessages", [])]
        present = {name for text in messages for name in expected.get(compute_key(text), ())}
        indexes = sorted(map(versions.index, present))
        since = versions[indexes[0]] if indexes and indexes[0] > 0 else None
        last = versions[indexes[-1]] if indexes else None
        # The working tree decides whether a record of the latest release has `until`.
        is_current = "until" not in record and (last in (None, versions[-1]))
        is_until_correct = is_current or record.get("until") == last
        correct_count += record.get("since") == since and is_until_correct
    return correct_count


def measure_history(binary: Path, clone: Path, patterns: list[str], run_count: int) -> None:
    config, out = clone.parent / "faultbook.toml", clone.parent / "history.jsonl"
    config.touch()
    scan: timing.Command = [binary, "--quiet", "--config", config, "scan", clone]
    tag_scan: timing.Command = [*scan, "--out", out, *(f"--tags={text}" for text in patterns)]
    first_cost = timing.measure_run(tag_scan)
    records = read_records(out)
    releases = records[0]["scan"]["releases"]
    timing.print_row(f"First scan of {len(releases)} releases", first_cost)

    plain_scan: timing.Command = [*scan, "--out", clone.parent / "plain.jsonl"]
    pairs = [
        (timing.measure_run(plain_scan), timing.measure_run(tag_scan)) for _ in range(run_count)
    ]
    plain, rescan = (sorted(costs)[run_count // 2] for costs in zip(*pairs, strict=True))
    ratio = rescan.seconds / plain.seconds
    timing.print_row("Rescan; plain scan", f"{rescan}; {plain}; ratio {ratio:.2f}")

    expected, loop_seconds = scan_each_tag(scan, clone, releases)
    ratio = loop_seconds / first_cost.seconds
    timing.print_row("Loop of checkout and scan", f"{loop_seconds:.1f} s; ratio {ratio:.1f}")
    versions = [release["version"] for release in releases]
    actual = expand_history(records, versions)
    keys = expected.keys() | actual.keys()
    equal_count = sum(expected.get(key) == actual.get(key) for key in keys)
    timing.print_row("Messages with equal releases", f"{equal_count} of {len(keys)}")
    correct_count = count_correct_versions(records, versions, expected)
    timing.print_row("Records with equal since and until", f"{correct_count} of {len(records)}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--binary", type=Path, default="target/release/faultbook")
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("repository", type=Path)
    parser.add_argument("patterns", nargs="+")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        clone = Path(directory, "project")
        subprocess.run(["git", "clone", "--quiet", "--shared", args.repository, clone], check=True)
        measure_history(args.binary.resolve(), clone, args.patterns, args.runs)


if __name__ == "__main__":
    main()
