"""mkdocs-jupyter runs a page's cells in one kernel, with the guarantees of any other block."""

import gzip
import re
import uuid

import jupytext
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from book import cells, runner, source

LAB = """\
# Lab

```python cell=first
def half(x):
    return 1 / x
total = 2
```

```python cell=second
total += 1
print(total)
```

First {{ first: total }}, then {{ second: total }}.
"""


def test_a_value_is_quoted_as_it_was_after_its_cell(book):
    assert not book.build(LAB)
    assert "First 2, then 3." in book.page().text
    assert book.page().select_one("[data-cell=second] .cell-output").text == "3\n"


def test_what_a_slow_cell_prints_stays_in_one_box(book):
    slow = "import time\nfor k in range(3):\n    print(k, flush=True)\n    time.sleep(0.3)"
    assert not book.build(LAB.replace("print(total)", slow))
    boxes = book.page().select("[data-cell=second] .cell-output")
    assert [box.text for box in boxes] == ["0\n1\n2\n"]


@pytest.mark.parametrize(
    ("old", "new", "report"),
    [
        ("print(total)", "half(0)", "index.md:11: .*ZeroDivisionError"),
        ("total = 2", "total = (", "index.md:6: .*(_Incomplete.*|Syntax)Error"),
        ("print(total)", "raise SystemExit(0)", "index.md:9: .*SystemExit"),
        ("total = 2", "import os; os._exit(0)", "index.md:1: Kernel died"),
        ("print(total)", "import warnings; warnings.warn('x')", "index.md:9: .* standard error"),
        ("second: total", "second: totl", "index.md:14: .*NameError"),
    ],
)
def test_a_fault_is_named_with_its_line(book, old, new, report):
    assert re.search(report, book.build(LAB.replace(old, new)), re.S)


def test_a_hang_is_named_with_its_line(book, monkeypatch):
    monkeypatch.setattr(runner, "SECONDS", 5)
    hang = LAB.replace("print(total)", "while True: pass")
    assert "index.md:9: A cell timed out" in book.build(hang)


def test_a_lab_runs_again_only_when_its_code_or_mvlr_changes(book, checkout, monkeypatch):
    lab = "```python cell=a\nimport uuid\nprint(uuid.uuid4())\n```\n"
    book.build(lab)
    first = book.page().select_one(".cell-output").text
    book.build(f"New prose.\n\n{lab}")
    assert book.page().select_one(".cell-output").text == first

    monkeypatch.setattr(runner, "ROOT", checkout)
    page = source.read(book.docs / "index.md")
    before = cells.write(page)
    (checkout / "mvlr/errors.py").write_text("# edited", encoding="utf-8")
    assert cells.write(page) != before


def test_a_lab_and_its_twin_share_no_names_or_files(book):
    code = "import os, mvlr\nprint('n' in dir(), os.listdir(), mvlr.language.current())"
    assert not book.build(f"```python cell=a\n{code}\nn = open('f', 'w').close()\n```\n")
    for address, lang in ("index.html", "en"), ("zh/index.html", "zh"):
        assert book.page(address).select_one(".cell-output").text == f"False [] {lang}\n"


def contributed(book, name, *code):
    prose = (
        "# Mine\n\n## Part\nWith $x^2$ and [a link](index.md):\n$$y = 1$$\n```python\nunrun\n```"
    )
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    made = [new_markdown_cell(prose), *map(new_code_cell, code)]
    jupytext.write(new_notebook(cells=made, metadata={"kernelspec": kernel}), book.docs / name)
    return book.build("# Home\n")


@pytest.mark.parametrize("name", ["mine.ipynb", "mine.md"])
def test_a_contributors_notebook_becomes_an_executed_page(book, name):
    table = "import pandas as pd\npd.DataFrame({'<a>': [1]})"
    drawing = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"
    assert not contributed(book, name, "n = 6", "print('<b>')\nn * 7", table, drawing)
    for address in "mine.html", "zh/mine.html":
        page = book.page(address)
        assert page.h1.text.startswith("Mine")
        assert len(page.select("math")) == 2
        assert page.select_one("a[href='index.html']").text == "a link"
        assert [pre.text for pre in page.select(".cell-output pre")] == ["<b>\n", "42"]
        assert page.select(".cell-output table:not([class]) th")[1].text == "<a>"
        assert "currentColor" in str(page.select_one("figure.drawn svg"))
        assert not page.select("script")
        assert len(str(page)) < 20_000


@pytest.mark.parametrize("name", ["mine.ipynb", "mine.md"])
def test_a_contributors_failing_cell_stops_the_build(book, name):
    assert re.search(rf"{name}:\d+: .*ZeroDivisionError", contributed(book, name, "1 / 0"), re.S)


def test_a_notebook_may_not_load_from_another_host(book):
    shown = f"<script src='https://example.org/{uuid.uuid4()}.js'></script>"
    code = f"from IPython.display import HTML\nHTML({shown!r})"
    assert "is on another host" in contributed(book, "mine.ipynb", code)


@pytest.mark.parametrize("language", ["", "zh"])
@pytest.mark.parametrize("name", ["from-scratch", "tuning", "messy-table"])
def test_a_lab_looks_like_the_rest_of_the_book(site, parse, name, language):
    path = site / language / "labs" / f"{name}.html"
    article = parse(path).article
    assert len(gzip.compress(path.read_bytes())) < 60_000
    assert article.select("math")
    assert article.select("figure.drawn svg[aria-label]")
    assert not article.select("script, img, .example, .arithmatex")
    assert len(article.select(".cell > .no-copy")) == len(article.select(".cell")) > 10
    tasks = article.select(".exercise")
    assert len(tasks) >= 5
    for task in tasks:
        assert task.select(".hint")
        assert task.select(".solution .cell")
        verdict = task.select(".cell-output")[-1].text
        assert verdict.startswith("✓")
        assert bool(re.search("[\u4e00-\u9fff]", verdict)) == bool(language)
