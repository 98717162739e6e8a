"""MkDocs hook: hand each page's cells to mkdocs-jupyter, and offer pages as notebooks."""

import json
import os
from pathlib import Path
from unittest import mock

from mkdocs import utils
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs_jupyter.config import settings

from book import CACHE, cells, runner, source
from book.notebook import Notebook
from book.render import Rendering
from book.words import _

# The i18n plugin takes any other file for an asset, even one that mkdocs-jupyter has claimed.
utils.markdown_extensions += (".ipynb",)  # type: ignore[assignment]
# The plugin's own templates inline 590 kB of styles, and load scripts from other hosts.
settings.templates_dir = str(runner.SANDBOX / "jupyter")
# A builder's own Jupyter settings and kernels must not change the book.
JUPYTER = {
    "JUPYTER_CONFIG_DIR": settings.templates_dir,
    "JUPYTER_DATA_DIR": str(CACHE / "jupyter"),
    "IPYTHONDIR": str(CACHE / "jupyter"),
}

_labs: dict[str, source.Page] = {}


@event_priority(50)
def _before_plugin(page: Page, /, config: MkDocsConfig, files: Files) -> None:
    """Show the plugin a notebook of the page's cells, so that it takes over the rendering."""
    written = source.read(Path(page.file.abs_src_path or ""))
    if written.of_kind("cell"):
        _labs[page.url], notebook = written, cells.write(written)
        page.file.abs_src_path = str(notebook)
        # The plugin empties its cache of all that one language's build did not use.
        config.plugins["mkdocs-jupyter"].config["cache_dir"] = str(notebook.parent)


@event_priority(-50)
def _after_plugin(page: Page, /, config: MkDocsConfig, files: Files) -> None:
    """Keep the cells that it renders, and hand the page back to Markdown for the prose."""
    if written := _labs.pop(page.url, None):
        try:
            with mock.patch.dict(os.environ, runner.ENVIRONMENT | JUPYTER):
                page.render(config, files)
        except Exception as error:
            raise cells.fault(written, error) from None
        cells.keep(written, page.content or "")
        page.file.abs_src_path = str(written.path)
    vars(page).pop("render", None)


on_pre_page = CombinedEvent(_before_plugin, _after_plugin)


def on_page_content(html: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    rendering = Rendering.current
    lab = rendering.page.of_kind("cell")
    if not lab and not page.file.src_uri.startswith("chapters/"):
        return html
    # `mkdocs serve` sets site_url too, and its address is gone once the server stops.
    url = page.canonical_url if str(config.dev_addr) not in (config.site_url or "") else None

    def link(words: str, ending: str = "") -> str:
        target = Path(page.file.abs_dest_path.removesuffix(".html") + f"{ending}.ipynb")
        notebook = Notebook(rendering, url, solved=bool(ending)).contents()
        utils.write_file(json.dumps(notebook, ensure_ascii=False, indent=1).encode(), str(target))
        name = target.stem + ".zh" * (rendering.page.lang == "zh")
        return f'<a href="{target.name}" download="{name}.ipynb">{words}</a>'

    links = link(_("Download as notebook"))
    if lab and "??? solution" in rendering.page.prose:
        install = utils.get_relative_url("install.html", page.file.src_uri)
        how = _(
            'To do the tasks, <a href="{install}#package">install mvlr</a> and JupyterLab, and '
            "open the first notebook. It holds no solutions.",
            install=install,
        )
        links += f" · {link(_('Solved notebook'), '-solved')} <span>{how}</span>"
    return html.replace("</h1>", f'</h1>\n<p class="download" data-search-exclude>{links}</p>', 1)
