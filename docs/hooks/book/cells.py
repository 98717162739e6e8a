"""Make the notebook in which mkdocs-jupyter runs a page's cells, and read what it rendered.

The prose stays out of it, so that the kernel starts again only when the code or mvlr changes. A
page and its twin share the notebook, so that it starts once for both.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import nbformat

from book import CACHE, runner, source
from book.source import BookError, Page

INPUTS = ("mvlr/**/*.py", "mvlr/**/*.mo", "docs/hooks/book/sandbox/jupyter/**/*.j2")
# The page shows the SVG. Jupyter shows only the PNG, until a reader trusts the notebook.
SET_UP = """\
%reset -f
%env MVLR_LANG=LANGUAGE
%matplotlib inline
%config InlineBackend.figure_formats = ["svg", "png"]
%config InlineBackend.print_figure_kwargs = {"bbox_inches": None}
__import__("os").chdir(__import__("tempfile").mkdtemp(dir="."))
"""

results: dict[Path, dict[str, runner.Result]] = {}  # by page, and by cell


class Step(NamedTuple):
    page: Path
    code: str
    home: tuple[Path, int]
    cell: str = ""
    field: str = ""  # if it only prints a value that the page quotes from the cell


def write(page: Page) -> Path:
    """The notebook, in a folder that is named after all that its results depend on."""
    codes = [step.code for step in _steps(page)]
    folder = CACHE / "labs" / runner.key(codes, *INPUTS)
    folder.mkdir(parents=True, exist_ok=True)
    cells = [nbformat.v4.new_code_cell(code, id=str(index)) for index, code in enumerate(codes)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "cells.ipynb")
    return folder / "cells.ipynb"


def keep(page: Page, rendered: str) -> None:
    """`rendered` is what the template in sandbox/jupyter/ wrote, and then the plugin's styles."""
    results[page.path] = {}
    for step, cell in zip(_steps(page), json.JSONDecoder().raw_decode(rendered)[0], strict=True):
        printed = {output.get("name"): output.get("text") for output in cell["jupyter"]}
        if "stderr" in printed:
            raise BookError(*step.home, f"the cell wrote to standard error:\n{printed['stderr']}")
        found = results.setdefault(step.page, {})
        if step.field:
            found[step.cell].values[step.field] = printed["stdout"].removesuffix("\n")
        else:
            found[step.cell] = runner.Result(**cell)


def fault(page: Page, error: Exception) -> BookError:
    """Jupyter's error, which quotes the cell and names its line, as a line of the page."""
    problem, steps = re.sub(r"\x1b\[[\d;]*m", "", str(error)), _steps(page)
    step = next((step for step in steps if f"-\n{step.code.strip()}\n" in problem), steps[0])
    path, line = step.home
    if not step.field and (inside := re.search(r"In\[\d+\], line (\d+)", problem)):
        line += int(inside[1])
    return BookError(path, line, problem)


def _steps(page: Page) -> list[Step]:
    twins = [page, *map(source.read, filter(None, [source.twin(page.path)]))]
    return [step for each in sorted(twins, key=lambda each: each.lang) for step in _own_steps(each)]


def _own_steps(page: Page) -> Iterator[Step]:
    yield Step(page.path, SET_UP.replace("LANGUAGE", page.lang), (page.path, 1))
    for block in page.of_kind("file"):
        yield Step(page.path, f"%%writefile {block.name}\n{block.code}", block.home)
    for block in page.of_kind("cell"):
        yield Step(page.path, block.code, block.home, block.name)
        for field, line in sorted(page.fields(block).items()):
            code = f"print(f'''{{{field}}}''')"
            yield Step(page.path, code, (page.path, line), block.name, field)
