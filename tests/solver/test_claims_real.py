from dataclasses import replace

import numpy as np

from gdlearn.asp import claims as asp_claims
from gdlearn.circuits import unfold
from gdlearn.language import parse
from gdlearn.proofs import Prover
from gdlearn.readers import load_dataset
from gdlearn.solver.claims import claim_smtlib, minimise_claim
from smt_tools import run_cvc5, run_z3


def topic_model(graph):
    """Shaped like a learned model: for each class, 30 of its typical words and a lead of nested means."""
    classes = range(len(graph.classes))
    shares = np.array([graph.features.values[graph.label_codes == c].mean(axis=0) for c in classes])
    typical = np.argsort(shares.mean(axis=0) - shares, axis=1, kind="stable")[:, :30]
    sets = [f"set s{c} = {{{', '.join(graph.features.names[word] for word in typical[c])}}}" for c in classes]
    rules = [
        f"rule c{c} 0.9 node x lead(x, mean(mean(s{c}, self), self), topics, [0.3, ]) target node x"
        for c in classes
    ]
    siblings = f"siblings topics = {{{', '.join(f's{c}' for c in classes)}}}"
    return parse(" ".join(["gdl 1 resolution 0.001", *sets, siblings, *rules, "default c0"]))


def test_every_solver_proves_a_claim_on_cora_and_refutes_it_without_a_needed_edge(real_data):
    graph = load_dataset("cora").graph
    prover = Prover(topic_model(graph), graph)
    plan = prover.plan
    claims = (minimise_claim(plan, graph, claim) for claim in near_twenty_optional_edges(prover))
    claim = next(claim for claim, finished in claims if finished and claim.edges)
    cut = replace(claim, edges=claim.edges - {min(claim.edges)})
    for each, answer, status in [(claim, "unsat", "holds"), (cut, "sat", "false")]:
        script = claim_smtlib(plan, graph, each)
        assert run_z3(script) == run_cvc5(script) == [answer]
        assert asp_claims.decide_claim(plan, graph, each).status == status


def near_twenty_optional_edges(prover):
    for claim in map(prover.claim, range(prover.graph.n_nodes)):
        if 16 <= len(unfold(prover.plan, prover.graph, claim).edges) - len(claim.edges) <= 19:
            yield claim
