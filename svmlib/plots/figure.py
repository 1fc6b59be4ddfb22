"""A picture that displays itself. matplotlib is loaded only when it does."""

from base64 import b64encode
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from svmlib.plots.marks import Drawing

if TYPE_CHECKING:
    import matplotlib.figure


class Figure(Drawing):
    """A picture that displays itself in a notebook.

    Attributes
    ----------
    alt
        What it shows, for a reader who cannot see it.
    readout
        Named values to print beneath it.
    note
        A sentence to print beneath it.

    Examples
    --------
    >>> from svmlib import datasets, plots
    >>> figure = plots.points(datasets.setosa())
    >>> figure.to_matplotlib().axes[0].get_xlabel()
    'petal length (cm)'
    """

    def to_matplotlib(self) -> "matplotlib.figure.Figure":
        """The picture as a matplotlib figure, to adjust or save."""
        from svmlib.plots import still

        return still.draw(self)

    def described(self, alt: str) -> "Figure":
        """The same picture with other alt text."""
        return replace(self, alt=alt)

    def __repr__(self) -> str:
        return f"<Figure: {self.alt}>"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict, dict]:
        from svmlib.plots import still

        png, width = still.png(self)
        data = {"image/png": b64encode(png).decode(), "text/plain": repr(self)}
        # `needs_background` gives it the class by which a dark theme turns it dark.
        about = {"image/png": {"width": width, "alt": self.alt}}
        return data, about | {"needs_background": "light"}
