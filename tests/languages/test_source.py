"""Text that is worded on import would stay in the language that the process started in."""

import ast
import tomllib

from tests.languages.catalogues import ROOT

AT_ONCE = {"gettext", "ngettext", "pgettext", "npgettext"}
LAZY = {f"{name}_lazy" for name in AT_ONCE}


def run_on_import(node):
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield child
            yield from run_on_import(child)


def worded_on_import(source):
    tree = ast.parse(source)
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.alias)]
    real_names = {each.asname or each.name: each.name for each in imports}

    def called(node):
        return isinstance(node, ast.Call) and real_names.get(ast.unparse(node.func))

    return [
        node.lineno
        for node in run_on_import(tree)
        if called(node) in AT_ONCE or (isinstance(node, ast.BinOp) and called(node.left) in LAZY)
    ]


def test_no_text_is_worded_on_import():
    assert worded_on_import("from x import gettext_lazy as _\nclass A:\n a = _('%d') % 1") == [3]
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["mypy"]["packages"]
    files = [path for package in packages for path in (ROOT / package).rglob("*.py")]
    found = {path: worded_on_import(path.read_text()) for path in files}
    assert {path: lines for path, lines in found.items() if lines} == {}
