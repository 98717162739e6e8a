"""How mkdocs-jupyter runs a notebook, beyond its options in mkdocs.yml."""

from book import runner

c = get_config()  # type: ignore[name-defined]  # noqa: F821
# The plugin overwrites any setting of ExecutePreprocessor, but not those of its base class.
c.NotebookClient.timeout = runner.SECONDS
c.NotebookClient.coalesce_streams = True
c.NotebookClient.shutdown_kernel = "immediate"  # which saves half a second
c.KernelManager.transport_encryption = "auto"  # or else the kernel warns
