"""The estimator."""

from collections.abc import Hashable, Iterable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from gdlearn.arrays import Array, Floats, Ints
from gdlearn.errors import InputError, NotFittedError
from gdlearn.files import PathLike, write_text
from gdlearn.graph import UNKNOWN, Graph
from gdlearn.graph.labels import decode_labels, encode_like
from gdlearn.language import Program, core, format_program, lower, parse, syntax
from gdlearn.language.parser import MAX_CHARACTERS
from gdlearn.language.printer import format_member
from gdlearn.learning.clock import Clock
from gdlearn.learning.settings import Settings
from gdlearn.matcher import winning_rules
from gdlearn.progress import Progress, silent

if TYPE_CHECKING:
    from gdlearn.explanation import Explainer, Explanation
    from gdlearn.learning.summary import FitSummary
    from gdlearn.metrics import Metrics
    from gdlearn.proofs import Certificate
    from gdlearn.propagation import Propagation


class GDLClassifier(Settings):
    """Labels a graph's nodes with a short program, learned from the few labels that are given.

    It follows scikit-learn's conventions without importing it, which would double a command's start-up.

    Parameters
    ----------
    max_rules : int, optional
        By default max(32, 4C) for C classes, or max(3, C - 1) in an exact search.
    max_conditions : int, optional
        Intervals a rule. By default 4, or 2 in an exact search.
    max_members : int
        Members a set; there is at most one set a class. 0 learns no sets.
    max_steps : int
        How many edges away a term may look.
    exact : bool
        Search a whole bounded space of programs with clingo. For small graphs only.
    time_limit : float, optional
        Seconds, after which `fit` returns the best model so far.
    random_state : int or None
        One seed gives one model, unless the time limit is reached.

    Attributes
    ----------
    program_ : Program
        The model; nothing else decides a label.
    rules_, sets_, classes_
        The rules in order, each set's members by its name, and the columns of `predict_proba`.
    summary_ : FitSummary
        What `fit` did and proved. A loaded model has none.

    Examples
    --------
    >>> graph = Graph.from_edges([], 6, {"age": [20, 21, 22, 70, 71, 72]}, ["young"] * 3 + ["old"] * 3)
    >>> GDLClassifier().fit(graph).predict(graph).tolist()
    ['young', 'young', 'young', 'old', 'old', 'old']
    """

    summary_: "FitSummary"
    _model: tuple[Program, core.Plan]

    def fit(self, graph: Graph, validation: Any = None, *, progress: Progress = silent) -> Self:
        """Learn from the graph's given labels.

        `validation` is shaped like the labels. It weighs the guide and gives the class proportions, and is
        never a target or a neighbour's label. Without it the guide is cross-validated.
        Raises InputError if there are no labels, only one class, or shapes that disagree.
        """
        self.validate()
        clock = Clock(self.time_limit)  # loading the solvers counts too
        from gdlearn.learning.pipeline import learn

        program, self.summary_ = learn(_checked(graph), validation, self, clock, progress)
        self._model = program, lower(program)
        return self

    def apply(self, graph: Graph) -> Ints:
        """The position in `rules_` of each node's winning rule; `len(rules_)` for the default."""
        return winning_rules(self._fitted()[1], _checked(graph))

    def predict(self, graph: Graph) -> Array:
        """One label a node (an edge or a graph, if the rules target those), always from the rules.

        Raises InputError if the graph lacks a column that the rules read.
        """
        _, plan = self._fitted()
        return decode_labels(plan.outcome_codes[self.apply(graph)], plan.classes)

    def predict_proba(self, graph: Graph) -> Floats:
        """The winning rule's class distribution, shape (n, C), with columns as in `classes_`."""
        return self.rule_probabilities_[self.apply(graph)]

    def score(self, graph: Graph, labels: Any) -> float:
        """Accuracy on the nodes whose entry in `labels` is not unknown."""
        predicted = self.predict(graph)
        codes, classes = encode_like(labels, len(predicted), graph.classes or self.program_.classes)
        known = codes != UNKNOWN
        if not known.any():
            raise InputError("there is no label to score against: every one is unknown")
        return float(
            (decode_labels(codes[known], classes).astype(str) == predicted[known].astype(str)).mean()
        )

    def explain(self, graph: Graph, node: object, top_k: int = 3, minimal: bool = False) -> "Explanation":
        """Why the node with this id got its label; `print` the result for plain sentences.

        `top_k` matching rules are listed, and `minimal` shrinks the evidence with Z3. A model of edges takes
        a pair of ids, and one of graphs a number. Raises InputError if the graph has no such node.
        """
        return self._explainer(graph).explain(node, top_k, minimal)

    def prove(
        self,
        graph: Graph,
        nodes: Iterable[Hashable] | None = None,
        minimal: bool = False,
        *,
        progress: Progress = silent,
    ) -> list["Certificate"]:
        """A certificate for every node, or for those with these ids, which `gdlearn.verify` can check.

        `minimal` shrinks the evidence with Z3. A model of edges or graphs takes their numbers.
        """
        from gdlearn.api.proving import proofs
        from gdlearn.proofs import Prover

        prover = Prover(self.program_, _checked(graph))
        return [certificate for _, certificate, _ in proofs(prover, nodes, minimal, progress)]

    def propagate(self, graph: Graph, **settings: Any) -> "Propagation":
        """Run the propagated mode, which has a bound on its Fidelity in place of certificates.

        The settings are `alpha`, `steps`, `threshold`, `weighting` and `voters`; see `propagation.Settings`.
        """
        from gdlearn import propagation

        return propagation.Propagation(self._explainer(graph), propagation.Settings.of(settings))

    def measure(
        self,
        graph: Graph,
        nodes: Iterable[Hashable] | None = None,
        *,
        within: int = 2,
        propagated: "Propagation | None" = None,
        progress: Progress = silent,
    ) -> "Metrics":
        """Fidelity, sparsity `within` so many steps, and the other metrics, on these node ids or on all.

        To measure the propagated mode, pass what `propagate` returned for this graph as `propagated`.
        """
        from gdlearn.metrics import measure

        source = self._explainer(graph) if propagated is None else propagated
        if getattr(source, "graph", None) is not graph or source.program is not self.program_:
            raise InputError("`propagated` must be what this model's `propagate` returned for this graph")
        return measure(source, nodes, within, progress)

    def _explainer(self, graph: Graph) -> "Explainer":
        from gdlearn.api.explaining import LastExplainer

        last: LastExplainer = vars(self).setdefault("_last_explainer", LastExplainer())
        return last.of(self.program_, _checked(graph))

    @property
    def program_(self) -> Program:
        return self._fitted()[0]

    @property
    def rules_(self) -> list[syntax.Rule]:
        return list(self.program_.rules)

    @property
    def sets_(self) -> dict[str, list[str]]:
        return {str(each.name): list(map(format_member, each.members)) for each in self.program_.sets}

    @property
    def classes_(self) -> Array:
        return decode_labels(np.arange(len(self.program_.classes)), self.program_.classes)

    @property
    def rule_probabilities_(self) -> Floats:
        """A row for each rule and then the default. A rule with no `proba` line is sure of its class."""
        program = self.program_
        stated = [*(rule.distribution for rule in program.rules), program.default_distribution]
        table = np.zeros((len(stated), len(program.classes)))
        for row, label, distribution in zip(table, program.outcomes, stated, strict=True):
            for name, share in distribution or [(label, 1)]:
                row[program.classes.index(name)] = share
        table /= table.sum(axis=1, keepdims=True)
        return table

    def to_text(self) -> str:
        return format_program(self.program_)

    @classmethod
    def from_text(cls, text: str, source: str = "model") -> Self:
        """Raises ModelError, with the line and column, if the text is damaged."""
        model, program = cls(), parse(text, source)
        model._model = program, lower(program)
        return model

    def save(self, path: PathLike) -> None:
        write_text(path, self.to_text())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        try:
            with Path(path).open(encoding="utf-8-sig") as stream:
                text = stream.read(MAX_CHARACTERS + 1)
        except OSError as error:
            raise InputError(f"cannot read the model {path}: {error.strerror}") from error
        except UnicodeDecodeError as error:
            raise InputError(f"the model {path} is not UTF-8 text") from error
        return cls.from_text(text, str(path))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Settings)}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise InputError(
                f"there is no setting {min(unknown)!r}; there are {', '.join(self.get_params())}"
            )
        vars(self).update(params)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=False), classifier_tags=ClassifierTags())

    def _fitted(self) -> tuple[Program, core.Plan]:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("this GDLClassifier has no rules yet; call fit or load first")
        return self._model


def _checked(graph: object) -> Graph:
    if not isinstance(graph, Graph):
        raise InputError(
            f"expected a gdlearn.Graph, not {type(graph).__name__}; use Graph(adjacency, features, labels)"
        )
    return graph
