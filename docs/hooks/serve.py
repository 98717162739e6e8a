"""MkDocs hook: under `mkdocs serve`, an edit to a page renders only that page and its twin.

The other pages are taken from the last build. They are laid out again only if the edit changes a
title, which all of them show, or removes an anchor, which any may link to.
"""

import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache
from mkdocs import utils
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation

from book import words

RENDERED = ("title", "meta", "markdown", "content", "toc", "present_anchor_ids", "links_to_anchors")


@dataclass
class Build:
    modified: dict[Path, int] = field(default_factory=dict)
    edited: set[str] | None = None  # the pages to render, less their endings; None means all
    whole: bool = True  # whether it writes the other pages too
    pages: dict[str, dict[str, Any]] = field(default_factory=dict)  # as rendered, by address
    entries: dict[str, list[Any]] = field(default_factory=dict)  # of the search, by language


_serving = False
_last = _this = Build()
_clean_directory = utils.clean_directory


def on_startup(command: str, dirty: bool) -> None:
    global _serving
    _serving = command == "serve"


def on_pre_build(config: MkDocsConfig) -> None:
    global _last, _this
    if not _serving or words.language != "en":
        return
    paths = [path for top in [config.docs_dir, *config.watch] for path in Path(top).rglob("*.*")]
    paths = [path for path in paths if path.suffix != ".pyc"] + [Path(config.config_file_path)]
    _last, _this = _this, Build({path: path.stat().st_mtime_ns for path in paths})
    changed = [path for path, _time in _last.modified.items() ^ _this.modified.items()]
    if _last.modified.keys() == _this.modified.keys() and all(map(_stands_alone, changed)):
        _this.edited, _this.whole = set(map(_stem, changed)), False
    # The i18n plugin switches cleaning off too, and on again only if its build succeeds.
    utils.clean_directory = _clean_directory if _this.whole else lambda directory: None


@event_priority(-115)  # after the i18n plugin has chosen the pages
def on_nav(nav: Navigation, config: MkDocsConfig, files: Files) -> None:
    if _this.edited is None:
        return
    pages = files.documentation_pages()
    edited = [file for file in pages if _stem(Path(file.abs_src_path or "")) in _this.edited]
    for page in (file.page for file in pages if file.page and file not in edited):
        vars(page).update(_last.pages[page.url])
        links = (page.links_to_anchors or {}).items()
        page.links_to_anchors = {files.src_uris[old.src_uri]: each for old, each in links}
    files.documentation_pages = lambda **_: edited  # type: ignore[method-assign]


@event_priority(-100)  # after the links into the API reference are filled in
def on_env(env: Environment, config: MkDocsConfig, files: Files) -> None:
    env.bytecode_cache = FileSystemBytecodeCache()
    pages = [file.page for file in Files.documentation_pages(files) if file.page]
    _this.pages |= {page.url: {name: getattr(page, name) for name in RENDERED} for page in pages}
    if _this.edited is None:
        return
    edited = {file.page.url for file in files.documentation_pages() if file.page}
    if any(_concerns_others(_last.pages[url], _this.pages[url]) for url in edited):
        _this.whole = True
        del files.documentation_pages
    else:
        entries = _last.entries[words.language]
        _index(config).extend(e for e in entries if e["location"].split("#")[0] not in edited)


def on_post_build(config: MkDocsConfig) -> None:
    if _serving:
        _this.entries[words.language] = list(_index(config))


def on_build_error(error: Exception) -> None:
    global _this
    _this = Build() if _this.whole else _last
    logging.getLogger("mkdocs.commands.build").filters.clear()  # the i18n plugin leaves one


def _stands_alone(path: Path) -> bool:
    """Whether it renders without other pages. Styles and scripts are always copied."""
    if path.suffix != ".md":
        return path.suffix in (".css", ".js")
    text = path.read_text("utf-8-sig")
    return "][mvlr" not in text or "::: mvlr" in text


def _concerns_others(old: dict[str, Any], new: dict[str, Any]) -> bool:
    return (
        old["title"] != new["title"] or not old["present_anchor_ids"] <= new["present_anchor_ids"]
    )


def _stem(path: Path) -> str:
    return str(path.with_suffix("")).removesuffix(".zh")


def _index(config: MkDocsConfig) -> list[Any]:
    search: Any = config.plugins[f"{config.theme.name}/search"]
    return search.search_index.entries
