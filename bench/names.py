#!/usr/bin/env python3
"""Measure how many invented names `faultbook check` reports, and how many true ones.

bench/names.py TREE MANUAL

Each explanation is a paragraph of MANUAL, a directory in TREE, with one name added: in backticks,
in plain prose or in a code block. True names are taken from the definitions in the Python and Java
files of TREE. An invented name is a true one with a word replaced, or a method with the wrong
class. The environment variable FAULTBOOK selects the binary.
"""

import argparse
import collections
import json
import os
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FAULTBOOK = os.environ.get("FAULTBOOK", "faultbook")
SEED = 1
NAMES_PER_KIND = 90
WORD = r"[A-Z]?[a-z]{3,}|[A-Z]{3,}"
# The first group of each pattern is a true name.
DEFINITION_PATTERNS = {
    "class": r"\bclass ([A-Z][a-z]+[A-Z]\w+)",
    "function": r"(?:\bdef|\bpublic [\w<>]+) ([a-z]+(?:_|[A-Z])\w+)\(",
    "constant": r"\b([A-Z]{3,}(?:_[A-Z]+)+) =",
    "flag": r'"(--[a-z]{3,}(?:-[a-z]+)*)"',
    "setting": r'(?:key|Property|Boolean|Integer)\("([a-z]{3,}(?:\.[a-zA-Z_-]+)+)"',
}
CLASS_OR_METHOD = r"^(?:public )?(?:\w+ )?class (\w+)|^    (?:def|public [\w<>]+) ([a-z]\w{3,})\("
SENTENCES = ["This depends on `{}`.", "Check {} first.", "For example:\n\n```\n{}\n```"]
CODE_FORMS = {
    "class": "result = {}(1)",
    "function": "client.{}()",
    "constant": "export {}=1",
    "flag": "tool run {} 1",
    "setting": "{} = 1",
    "method": "{}(1)",
    "wrong class": "{}(1)",
    "path": "cat {}",
}


@dataclass
class Sample:
    kind: str
    name: str
    is_true: bool


def read_tree(tree: Path) -> dict[str, str]:
    names = subprocess.check_output(["git", "-C", tree, "ls-files", "-z"], text=True).split("\0")
    return {
        name: (tree / name).read_text("utf-8", "replace")
        for name in names
        if (tree / name).is_file() and not name.startswith(".")
    }


def collect_true_names(files: dict[str, str]) -> dict[str, list[str]]:
    names = collections.defaultdict(set)
    for path, text in files.items():
        if not path.endswith((".py", ".java")) or "test" in path.lower():
            continue
        names["path"].add("/".join(path.split("/")[-3:]))
        for kind, pattern in DEFINITION_PATTERNS.items():
            names[kind].update(re.findall(pattern, text))
        owner = None
        for class_name, method in re.findall(CLASS_OR_METHOD, text, re.MULTILINE):
            owner = class_name or owner
            if owner and method:
                names["method"].add(f"{owner}.{method}")
    return {kind: sorted(values) for kind, values in names.items() if values}


def replace_word(name: str, words: list[str], generator: random.Random) -> str:
    """Replaces one word of the last part of `name`, and keeps its case."""
    start = name.rfind("/") + 1
    end = name.rfind(".") if "/" in name else len(name)
    matches = list(re.finditer(WORD, name[start:end]))[-2:]
    if not matches:
        return name
    match = generator.choice(matches)
    word = generator.choice(words)
    word = word.upper() if match[0].isupper() else word.title() if match[0].istitle() else word
    return name[: start + match.start()] + word + name[start + match.end() :]


def generate_samples(files: dict[str, str], generator: random.Random) -> Iterator[Sample]:
    true_names = collect_true_names(files)
    corpus = "\n".join([*files, *files.values()])
    tokens = set(re.findall(r"\w+", corpus)) | set(re.findall(r"[\w.-]+", corpus))
    words = [word.lower() for name in true_names["function"] for word in re.findall(WORD, name)]
    for kind, names in true_names.items():
        for name in generator.sample(names, min(len(names), NAMES_PER_KIND)):
            yield Sample(kind, name, True)
        for name in generator.choices(names, k=NAMES_PER_KIND):
            invented = replace_word(name, words, generator)
            if invented.split("/")[-1] not in tokens and invented not in names:
                yield Sample(kind, invented, False)
    for _ in range(NAMES_PER_KIND):
        first, second = generator.sample(true_names["method"], 2)
        name = f"{first.split('.')[0]}.{second.split('.')[1]}"
        if name not in tokens and name not in true_names["method"]:
            yield Sample("wrong class", name, False)


def list_paragraphs(files: dict[str, str], manual: str) -> list[str]:
    """Returns the paragraphs of prose that contain code spans."""
    return [
        paragraph
        for path, text in sorted(files.items())
        if path.startswith(manual) and path.endswith((".md", ".mdx", ".rst"))
        for paragraph in text.split("\n\n")
        if re.match(r"[A-Z][a-z]* ", paragraph) and "`" in paragraph and "```" not in paragraph
    ]


def find_reported_names(tree: Path, texts: list[str]) -> list[set[str]]:
    """Returns the names that `faultbook check` reports in each of `texts`."""
    with tempfile.TemporaryDirectory() as directory:
        project = Path(directory)
        (project / "faultbook.toml").write_text(f"scan.source = {json.dumps(str(tree))}\n")
        (project / "data").mkdir()
        records = [
            {"repo": "bench/names", "errorMessage": f"error {index}", "markdown": text}
            for index, text in enumerate(texts)
        ]
        (project / "data/a.jsonl").write_text("\n".join(map(json.dumps, records)))
        output = subprocess.check_output([FAULTBOOK, "check", "--format", "json"], cwd=project)
    reported: list[set[str]] = [set() for _ in texts]
    for diagnostic in json.loads(output):
        if diagnostic["code"] == "FB601":
            reported[diagnostic["line"] - 1].add(diagnostic["message"].split("`")[1])
    return reported


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("manual")
    arguments = parser.parse_args()
    generator = random.Random(SEED)
    files = read_tree(arguments.tree)
    paragraphs = list_paragraphs(files, arguments.manual)
    samples = list(generate_samples(files, generator))
    texts = []
    for index, sample in enumerate(samples):
        sentence = SENTENCES[index % len(SENTENCES)]
        name = CODE_FORMS[sample.kind].format(sample.name) if "```" in sentence else sample.name
        texts.append(f"{generator.choice(paragraphs)}\n\n{sentence.format(name)}")
    reported = find_reported_names(arguments.tree.resolve(), texts + paragraphs)

    counts: dict[tuple[bool, str], list[bool]] = collections.defaultdict(list)
    for sample, text, names in zip(samples, texts, reported, strict=False):
        is_reported = sample.name in names
        counts[sample.is_true, sample.kind].append(is_reported)
        counts[sample.is_true, "all"].append(is_reported)
        if is_reported == sample.is_true:
            print(f"{'false report' if is_reported else 'miss'}: {sample.kind}: {text[-70:]!r}")
    for (is_true, kind), results in sorted(counts.items()):
        print(f"{'true' if is_true else 'invented'}, {kind}: {sum(results)} of {len(results)}")
    spans = {span for text in paragraphs for span in re.findall(r"`+([^`]+)`", text)}
    manual_names = sorted(set().union(*reported[len(texts) :]))
    print(f"true, in the manual's {len(spans)} code spans: {len(manual_names)} {manual_names}")


if __name__ == "__main__":
    main()
