"""A column of widgets that displays itself alike under ipywidgets 7 and 8."""

from typing import Any

import ipywidgets as ipw

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Column(ipw.VBox):
    """Gives IPython a bundle, as ipywidgets 8 does, to which a subclass may add.

    Colab has ipywidgets 7, whose widgets display themselves and leave no room for more.
    """

    _ipython_display_ = None

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict, dict]:
        text = repr(self)
        data = {"text/plain": text if len(text) <= 110 else text[:110] + "…"}
        if self.comm is not None:  # or it has been closed
            data[WIDGET_VIEW] = self.get_view_spec()
        return data, {}
