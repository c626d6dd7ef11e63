; Does a claim that passes the checker hold on every graph H between the evidence W and the whole graph G?
; This is the general statement, for any number of nodes, edges, variables, conditions and rules. The other
; theorem_*.smt2 files justify its two premises about bounds.
;
; Each lemma denies its goal and must be unsat. Its twin lacks the last premise and must be sat. Run with
; `z3 FILE`; docs/theorem.md joins the lemmas into the argument.

(set-logic UF)

(declare-sort Graph 0) (declare-sort Element 0) (declare-sort Rule 0) (declare-sort Label 0)
(declare-sort Embedding 0) (declare-sort Condition 0)
(declare-const W Graph) (declare-const H Graph) (declare-const G Graph)

; An element is a node or an edge.
(declare-fun has (Graph Element) Bool)
(define-fun inside ((small Graph) (large Graph)) Bool
  (forall ((e Element)) (=> (has small e) (has large e))))

; An embedding binds a rule's variables at the target. Whether it `fits` (it is injective, its edges join
; its nodes and pass their checks) depends on raw values alone, so on no subgraph. A condition's truth does.
(declare-fun fits (Rule Embedding) Bool)
(declare-fun uses (Embedding Element) Bool)
(declare-fun asks (Rule Condition) Bool)
(declare-fun holds (Graph Embedding Condition) Bool)
(define-fun lies-in ((g Graph) (m Embedding)) Bool (forall ((e Element)) (=> (uses m e) (has g e))))
(define-fun bare ((g Graph) (r Rule) (m Embedding)) Bool (and (fits r m) (lies-in g m)))
(define-fun matches-at ((g Graph) (r Rule) (m Embedding)) Bool
  (and (bare g r m) (forall ((c Condition)) (=> (asks r c) (holds g m c)))))
(define-fun matches ((g Graph) (r Rule)) Bool (exists ((m Embedding)) (matches-at g r m)))

; What bounds say of a condition, and that they are right on each H that holds the embedding.
(declare-fun always (Embedding Condition) Bool)
(declare-fun never (Embedding Condition) Bool)
(define-fun bounds-are-sound () Bool
  (forall ((m Embedding) (c Condition))
    (=> (lies-in H m) (and (=> (always m c) (holds H m c)) (=> (never m c) (not (holds H m c)))))))

; The two things that the checker tests.
(define-fun secured ((r Rule) (m Embedding)) Bool
  (and (bare W r m) (forall ((c Condition)) (=> (asks r c) (always m c)))))
(define-fun refuted ((r Rule)) Bool
  (forall ((m Embedding)) (=> (bare G r m) (exists ((c Condition)) (and (asks r c) (never m c))))))

; The list. The default is a last rule that uses nothing and asks nothing.
(declare-fun before (Rule Rule) Bool)
(declare-fun label (Rule) Label)
(declare-const claimed Rule) (declare-const chosen Embedding) (declare-const winner Rule)
(define-fun ordered () Bool (forall ((a Rule) (b Rule)) (or (= a b) (before a b) (before b a))))
(define-fun wins ((g Graph) (r Rule)) Bool
  (and (matches g r) (forall ((other Rule)) (=> (before other r) (not (matches g other))))))
(define-fun rival ((r Rule)) Bool (and (before r claimed) (distinct (label r) (label claimed))))

; An embedding in the evidence whose conditions always hold is a match on H.
(push 1)
(assert bounds-are-sound)
(assert (secured claimed chosen))
(define-fun goal () Bool (matches-at H claimed chosen))
(assert (not goal))
(echo "twin of winning pattern, without W inside H") (check-sat)
(assert (inside W H))
(echo "lemma winning pattern") (check-sat)
(pop 1)

; Every embedding in H is one in G, so refuting those of the bare pattern in G leaves no match on H.
(push 1)
(declare-const higher Rule)
(assert bounds-are-sound)
(assert (refuted higher))
(define-fun goal () Bool (not (matches H higher)))
(assert (not goal))
(echo "twin of higher pattern, without H inside G") (check-sat)
(assert (inside H G))
(echo "lemma higher pattern") (check-sat)
(pop 1)

; It is not enough that the higher rule fails on G: an embedding that fails there may match on H.
(push 1)
(declare-const higher Rule)
(assert (and bounds-are-sound (inside H G) (not (matches G higher))))
(define-fun goal () Bool (not (matches H higher)))
(assert (not goal))
(echo "twin of every embedding, without refuting the embeddings that fail on G") (check-sat)
(assert (refuted higher))
(echo "lemma every embedding") (check-sat)
(pop 1)

; A higher rule of the same class may match, since it gives the same label.
(push 1)
(assert (and ordered (wins H winner) (matches H claimed)))
(define-fun goal () Bool (= (label winner) (label claimed)))
(assert (not goal))
(echo "twin of decision list, without the failure of higher rules of other classes") (check-sat)
(assert (forall ((r Rule)) (=> (rival r) (not (matches H r)))))
(echo "lemma decision list") (check-sat)
(pop 1)

; The theorem: the claim holds on H, and so the target keeps its label there.
(push 1)
(assert (and ordered (inside W H) (inside H G) (wins H winner)))
(assert (and (secured claimed chosen) (forall ((r Rule)) (=> (rival r) (refuted r)))))
(define-fun goal () Bool
  (and (matches-at H claimed chosen)
       (forall ((r Rule)) (=> (rival r) (not (matches H r))))
       (= (label winner) (label claimed))))
(assert (not goal))
(echo "twin of theorem, without sound bounds") (check-sat)
(assert bounds-are-sound)
(echo "lemma theorem") (check-sat)
(pop 1)
