#!/usr/bin/env python3
"""Compare the stale explanations of `faultbook todo` with Python's `ast`, over a project's releases.

bench/staleness.py REPOSITORY DIRECTORY TAG TAG...

For each pair of adjacent tags, the errors in DIRECTORY are explained at the first tag, and `todo`
runs at the second. According to `ast`, a function is unchanged if some function has the same tree,
apart from its name, decorators, docstrings and type hints. The environment variable FAULTBOOK
selects the binary.
"""

import argparse
import ast
import collections
import itertools
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

JsonObject = dict[str, Any]
Function = ast.FunctionDef | ast.AsyncFunctionDef

FAULTBOOK = os.environ.get("FAULTBOOK", "faultbook")
CONFIG = 'repo = "bench/staleness"\nscan = { source = "source", context = true, force = true }\n'


class LogicNormalizer(ast.NodeTransformer):
    """Removes the parts of a tree that do not affect its logic."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Constant(node.value)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return node.value and self.visit(ast.Assign([node.target], node.value))

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)


def iter_functions(node: ast.AST, owner: str = "") -> Iterator[tuple[str, Function]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Function):
            yield owner + child.name, child
        yield from iter_functions(
            child, f"{child.name}." if isinstance(child, ast.ClassDef) else owner
        )


def read_functions(source: Path) -> dict[tuple[str, str], tuple[str, str]]:
    """Returns the logic and the text of each function, by its file and name."""
    functions = {}
    for path in source.rglob("*.py"):
        text = path.read_text("utf-8")
        lines = text.split("\n")
        for name, node in iter_functions(LogicNormalizer().visit(ast.parse(text))):
            logic = "".join(map(ast.dump, [node.args, *node.body]))
            function_text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
            functions[path.relative_to(source).as_posix(), name] = logic, function_text
    return functions


def run_faultbook(project: Path, *arguments: str) -> str:
    command = [FAULTBOOK, "--quiet", *arguments]
    return subprocess.run(command, cwd=project, check=True, stdout=subprocess.PIPE).stdout.decode()


def scan_release(project: Path, repository: Path, directory: str, tag: str) -> list[JsonObject]:
    """Returns the records of the errors that the release `tag` has."""
    source = project / "source"
    shutil.rmtree(source, ignore_errors=True)
    source.mkdir()
    archive = subprocess.check_output(["git", "-C", repository, "archive", f"{tag}:{directory}"])
    subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    run_faultbook(project, "scan")
    lines = (project / "data/scanned.jsonl").read_text("utf-8").split("\n")
    records = [json.loads(line) for line in lines if line]
    return [record for record in records if "errorMessage" in record and "until" not in record]


def explain_records(project: Path, records: list[JsonObject]) -> dict[str, list[JsonObject]]:
    """Explains each of `records`, and returns the functions in its digest, by its id."""
    paths = {record["id"]: project / f"data/{record['id']}.md" for record in records}
    for record_id, path in paths.items():
        path.write_text(f'---\nexplains: "{record_id}"\n---\nAn explanation.\n')
    run_faultbook(project, "confirm", *paths)
    return {
        record_id: [
            json.loads(line.removeprefix("    - "))
            for line in path.read_text("utf-8").split("\n")
            if line.startswith("    - ")
        ]
        for record_id, path in paths.items()
    }


def compare_releases(
    project: Path, repository: Path, directory: str, tags: tuple[str, str]
) -> Iterator[tuple[str, bool, str]]:
    """Yields the change according to `ast`, whether the explanation is stale, and a description."""
    (project / "faultbook.toml").write_text(CONFIG)
    digests = explain_records(project, scan_release(project, repository, directory, tags[0]))
    old_functions = read_functions(project / "source")
    records = scan_release(project, repository, directory, tags[1])
    new_functions = read_functions(project / "source")
    new_logic = {logic for logic, _ in new_functions.values()}
    items = json.loads(run_faultbook(project, "todo", "--format", "json"))
    changes = {item["id"]: item.get("changes", []) for item in items}
    for record in records:
        keys = [(entry["file"], entry.get("name", "")) for entry in digests.get(record["id"], [])]
        if not keys:
            continue
        record_changes = changes.get(record["id"], [])
        if not all(key in old_functions for key in keys):
            kind = "raised outside a function"
        elif any(old_functions[key][0] not in new_logic for key in keys):
            kind = "logic changed"
        elif record_changes and all(text.endswith("also raises it") for text in record_changes):
            kind = "new throw site"
        elif all(old_functions[key] == new_functions.get(key) for key in keys):
            kind = "same text"
        else:
            kind = "reformatted or moved"
        yield kind, bool(record_changes), f"{tags[0]}..{tags[1]} {record_changes or keys}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("directory")
    parser.add_argument("tags", nargs="+")
    arguments = parser.parse_args()
    counts: collections.Counter[tuple[str, bool]] = collections.Counter()
    for tags in itertools.pairwise(arguments.tags):
        with tempfile.TemporaryDirectory() as project:
            results = compare_releases(
                Path(project), arguments.repository, arguments.directory, tags
            )
            for kind, is_stale, description in results:
                counts[kind, is_stale] += 1
                if is_stale != (kind == "logic changed"):
                    print(f"{kind}, {'stale' if is_stale else 'not stale'}: {description}")
    for kind in sorted({kind for kind, _ in counts}):
        print(f"{kind}: {counts[kind, True]} stale of {counts[kind, True] + counts[kind, False]}")


if __name__ == "__main__":
    main()
