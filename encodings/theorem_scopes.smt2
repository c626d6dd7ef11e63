; Is a member of a scope in the evidence W a member in every larger graph, and is a member in H one in the
; whole graph G? Each lemma compares a small graph with a large one, and is used for both pairs.
;
; Each lemma denies its goal and must be unsat. Its twin lacks the last premise and must be sat. Run with
; `z3 FILE`; docs/theorem.md joins the lemmas into the argument.

(set-logic UF)

(declare-sort Graph 0) (declare-sort Node 0) (declare-sort Edge 0)
(declare-const small Graph) (declare-const large Graph) (declare-const x Node) (declare-const y Node)
(declare-fun has (Graph Edge) Bool)
(define-fun nested () Bool (forall ((e Edge)) (=> (has small e) (has large e))))

; The edge passes the scope's checks and may be walked from one node to the other. No subgraph changes that.
(declare-fun leads (Edge Node Node) Bool)
(define-fun step ((g Graph) (a Node) (b Node)) Bool (exists ((e Edge)) (and (has g e) (leads e a b))))

; Neighbours. Parallel edges need no care, as any one of them will do.
(push 1)
(assert (step small x y))
(define-fun goal () Bool (step large x y))
(assert (not goal))
(echo "twin of one step, without nested graphs") (check-sat)
(assert nested)
(echo "lemma one step") (check-sat)
(pop 1)

; From k steps to k + 1. `near` holds the nodes within k steps of x, which for k = 0 is x alone.
(push 1)
(declare-fun near (Graph Node) Bool)
(define-fun further ((g Graph) (b Node)) Bool
  (or (near g b) (exists ((a Node)) (and (near g a) (step g a b)))))
(assert (forall ((a Node)) (=> (near small a) (near large a))))
(assert (further small y))
(define-fun goal () Bool (further large y))
(assert (not goal))
(echo "twin of k steps, without nested graphs") (check-sat)
(assert nested)
(echo "lemma k steps") (check-sat)
(pop 1)

; The members of an edge aggregate are the edges at x. Their values are raw, so each is its own bound, and
; the lemmas on folds apply as they stand.
(push 1)
(define-fun at-x ((g Graph) (e Edge)) Bool (and (has g e) (exists ((b Node)) (leads e x b))))
(define-fun goal () Bool (forall ((e Edge)) (=> (at-x small e) (at-x large e))))
(assert (not goal))
(echo "twin of edge aggregate, without nested graphs") (check-sat)
(assert nested)
(echo "lemma edge aggregate") (check-sat)
(pop 1)

; A neighbour counts only on graphs that join it to x. So if edges are walked both ways, x is a certain
; member of that neighbour's own scope, whether or not the edge is in the evidence.
(push 1)
(assert (step small x y))
(define-fun goal () Bool (step small y x))
(assert (not goal))
(echo "twin of parent, without edges that lead both ways") (check-sat)
(assert (forall ((e Edge) (a Node) (b Node)) (= (leads e a b) (leads e b a))))
(echo "lemma parent") (check-sat)
(pop 1)

; A mean, maximum, minimum or agreement that has no defined member on a graph has none on a smaller one.
(push 1)
(declare-fun member (Graph Node) Bool) (declare-fun defined (Graph Node) Bool)
(define-fun someone ((g Graph)) Bool (exists ((a Node)) (and (member g a) (defined g a))))
(assert (forall ((a Node)) (=> (member small a) (member large a))))
(assert (not (someone large)))
(define-fun goal () Bool (not (someone small)))
(assert (not goal))
(echo "twin of undefined, without the same for the operand") (check-sat)
(assert (forall ((a Node)) (=> (defined small a) (defined large a))))
(echo "lemma undefined") (check-sat)
(pop 1)
