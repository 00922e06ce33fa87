"""Reports as web pages."""

import html

from . import _core
from ._convert import FilePath


class Page:
    """A page that needs no network. A notebook shows it inline."""

    def __init__(self, text: str) -> None:
        self.html = text

    def save(self, path: FilePath) -> None:
        """Writes the page, whole or not at all."""
        _core.write_file(path, self.html)

    def _repr_html_(self) -> str:
        # In a frame of its own, the page's styles and scripts cannot reach the notebook.
        return (
            f'<iframe sandbox="allow-scripts" srcdoc="{html.escape(self.html)}" '
            'style="width: 100%; height: 900px; border: 0"></iframe>'
        )
