"""What is really imported at run time, which import-linter's reading of the source can miss."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

_IMPORT_ALL = """
import importlib, pkgutil, sys
package = importlib.import_module(sys.argv[1])
for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
print(*sys.modules)
"""
_HEAVY = {"numpy", "scipy", "avd.methods", "avd.engine"}
# Beautiful Soup guesses encodings with it, if it is installed.
_USED_THROUGH_OTHERS = {"chardet"}


def loaded(code, *arguments):
    command = [sys.executable, "-c", code, *arguments]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


@pytest.mark.parametrize(
    ("package", "forbidden"),
    [
        ("avd", {"avtui", "textual"}),
        ("avd.cli", _HEAVY),
        ("avd.client", _HEAVY),
        ("avd.reviews", _HEAVY),
        ("avtui", _HEAVY),
        ("avd.methods", {"click", "sqlite3", "asyncio", "avd.folders", "avd.models", "sklearn"}),
    ],
)
def test_a_package_loads_nothing_that_it_must_not(package, forbidden):
    modules = loaded(_IMPORT_ALL, package)
    assert any(name.startswith(f"{package}.") for name in modules)
    assert not modules & forbidden


def test_importing_avd_is_cheap():
    assert not loaded("import avd, sys; print(*sys.modules)") & _HEAVY


def imported_names(folder):
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_the_dependencies_are_what_the_source_imports(repository):
    project = tomllib.loads((repository / "pyproject.toml").read_text())["project"]
    required = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    optional = {"dask", "distributed"}
    names = {*imported_names(repository / "avd"), *imported_names(repository / "avtui")}
    providers = packages_distributions()
    imported = {
        providers[name][0].lower().replace("_", "-")
        for name in names - sys.stdlib_module_names - {"avd", "avtui"}
    }
    assert imported - optional == required - _USED_THROUGH_OTHERS
