"""The work that explanations of one graph share, kept between calls."""

from typing import Any

from gdlearn.explanation import Explainer
from gdlearn.graph import Graph
from gdlearn.language import Program


class LastExplainer:
    """Holds the explainer of the last graph. A pickle or deep copy of the model leaves that graph out."""

    _explainer: Explainer | None = None

    def of(self, program: Program, graph: Graph) -> Explainer:
        last = self._explainer
        if last is None or last.program is not program or last.graph is not graph:
            last = self._explainer = Explainer(program, graph)
        return last

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()
