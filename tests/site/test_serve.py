"""Under `mkdocs serve`, edits show up and unchanged examples are not run again."""

import contextlib
import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.request

import pytest

PAGE = """\
# Before

```python example=run
import uuid, mvlr
print("run", uuid.uuid4(), "cost", mvlr.cost([0], [[1]], [2]))
```
"""
TWIN = "# Twin\n\n```python example=run\n```\n"
STAMP = "import uuid\ndef on_post_page(html, **_): return f'{html}built {uuid.uuid4()}'"
CONFIG = """\
site_name: test
watch: [mvlr]
exclude_docs: /hooks/
markdown_extensions: [attr_list, pymdownx.superfences]
theme: {name: material, font: false}
validation: {links: {anchors: warn}}
hooks: [docs/hooks/pages.py, docs/hooks/serve.py, stamp.py]
plugins:
  - search
  - i18n: {languages: [{locale: en, name: en, default: true}, {locale: zh, name: zh}]}
"""


class Server:
    def __init__(self, folder, address):
        self.folder, self.address = folder, address

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")

    def get(self, page=""):
        with urllib.request.urlopen(f"http://{self.address}/{page}", timeout=60) as response:
            return response.read().decode()

    def log(self):
        return (self.folder / "serve.log").read_text(encoding="utf-8", errors="replace")

    def run_shown_with(self, words):
        """The id of the example's run, once the page holds these words."""
        return re.search(r"<samp>run (\S+)", wait_for(words, self.get))[1]


def stamp(html):
    return re.search(r"built [\da-f-]{36}", html)[0]


def wait_for(words, read):
    deadline = time.monotonic() + 90
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if words in (text := read()):
                return text
        time.sleep(0.1)
    raise AssertionError(f"{words!r} never showed")


@pytest.fixture
def server(checkout):
    with socket.create_server(("127.0.0.1", 0)) as free:
        server = Server(checkout, f"127.0.0.1:{free.getsockname()[1]}")
    server.write("docs/index.md", PAGE)
    server.write("docs/index.zh.md", TWIN)
    for name in "other.md", "other.zh.md":
        server.write(f"docs/{name}", "# Neighbour\n\n## Part {#part}\n\nUntouched.\n")
    server.write("stamp.py", STAMP)
    server.write("mkdocs.yml", CONFIG)
    command = [sys.executable, "-m", "mkdocs", "serve", "--dev-addr", server.address]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    with (
        (checkout / "serve.log").open("wb") as log,
        subprocess.Popen(command, cwd=checkout, env=environment, stderr=log) as process,
    ):
        try:
            yield server
        finally:
            process.terminate()


def test_edits_show_up_and_only_what_changed_runs_again(server, checkout):
    first = server.run_shown_with("cost 2.0")
    server.write("docs/index.md", PAGE.replace("Before", "After"))
    assert server.run_shown_with("After") == first
    formulas = checkout / "mvlr/textbook/formulas.py"
    formulas.write_bytes(formulas.read_bytes().replace(b"(2 * len(y))", b"len(y)"))
    assert server.run_shown_with("cost 4.0") != first
    assert "After" in server.get("other/")  # in its navigation
    # The server would take bytecode for another edit, and build again.
    assert not list(checkout.glob("mvlr/**/*.pyc"))


def test_a_fault_in_the_chinese_build_leaves_nothing_stale(server, checkout):
    server.write("docs/old.txt", "old")
    wait_for("old", lambda: server.get("old.txt"))
    server.write("docs/index.zh.md", f'{TWIN}\n<img src="nowhere.png">\n')
    wait_for("index.zh.md:6: nowhere.png", server.log)
    wait_for("error happened during the rebuild", server.log)
    (checkout / "docs/old.txt").unlink()
    server.write("docs/index.zh.md", TWIN.replace("Twin", "Mended"))
    wait_for("Mended", lambda: server.get("zh/"))
    with pytest.raises(OSError, match="404"):
        server.get("old.txt")


def test_an_edit_builds_only_its_page_and_that_pages_twin(server):
    server.run_shown_with("cost 2.0")
    untouched = stamp(server.get("zh/other/"))
    server.write(
        "docs/index.md", PAGE.replace('"cost"', '"J"') + "\nFresh [link](other.md#gone).\n"
    )
    assert "Neighbour" in wait_for("Fresh", server.get)
    assert "J 2.0" in server.get("zh/")
    assert stamp(server.get("zh/other/")) == untouched != stamp(server.get("zh/"))
    assert {"Fresh", "Untouched"} <= set(re.findall(r"\w+", server.get("search/search_index.json")))
    assert "does not contain an anchor '#gone'" in server.log()


def test_a_new_title_reaches_every_page_and_a_lost_anchor_is_reported(server):
    server.write("docs/index.md", f"{PAGE}\nA [link](other.md#part).\n")
    wait_for("link</a>", server.get)
    server.write("docs/other.zh.md", "# Renamed\n\n## Part {#part}\n\nUntouched too.\n")
    assert "cost 2.0" in wait_for("Renamed", lambda: server.get("zh/"))
    entries = json.loads(server.get("search/search_index.json"))["docs"]
    assert sum("Untouched" in entry["text"] for entry in entries) == 2
    assert "does not contain an anchor" not in server.log()
    for name in "other.md", "other.zh.md":
        server.write(f"docs/{name}", "# Neighbour\n\nNo parts.\n")
    wait_for("'other.md' does not contain an anchor '#part'", server.log)
