; Do the checker's bounds on sums, counts, maxima, minima and agreement hold on every graph H between the
; evidence W and the whole graph G? A fold takes the members of its scope in G one at a time. Each lemma is
; the step for one member; for no members the statement is trivial.
;
; Each lemma denies its goal and must be unsat. Its twin lacks the last premise and must be sat. Run with
; `z3 FILE`; docs/theorem.md joins the lemmas into the argument.

(set-logic QF_LIA)

; A bound says that a value is at least `low` on each H that defines it, and, if `sure`, that every H does.
; An upper bound is a bound on the negated value.
(define-fun bounds ((low Int) (sure Bool) (value Int) (defined Bool)) Bool
  (and (=> defined (<= low value)) (=> sure defined)))
(define-fun least ((a Int) (b Int)) Int (ite (< a b) a b))
(define-fun most ((a Int) (b Int)) Int (ite (< a b) b a))

; The next member, with its value on H and the bound on that value.
(declare-const in-W Bool) (declare-const in-H Bool) (declare-const defined Bool) (declare-const sure Bool)
(declare-const value Int) (declare-const low Int)
(define-fun counts () Bool (and in-H defined))
(define-fun certain () Bool (and in-W sure))
(define-fun monotone () Bool (=> in-W in-H))
(define-fun bounded () Bool (bounds low sure value defined))

; The fold so far, on H and as the checker has it.
(declare-const so-far Int) (declare-const bound Int)

; A sum adds the bound of each certain member, and of each other member if it is negative. Negating all
; values gives the upper bound.
(push 1)
(assert (and bounded (<= bound so-far)))
(define-fun goal () Bool (<= (+ bound (ite certain low (least low 0))) (+ so-far (ite counts value 0))))
(assert (not goal))
(echo "twin of sum, without a monotone scope") (check-sat)
(assert monotone)
(echo "lemma sum") (check-sat)
(pop 1)

; A count is the sum of an indicator that is always defined. The value's two bounds give the indicator's.
(push 1)
(declare-const negated Int)
(define-fun indicator () Int (ite (and defined (distinct value 0)) 1 0))
(define-fun surely () Int (ite (and sure (or (> low 0) (> negated 0))) 1 0))
(define-fun perhaps () Int (ite (and (= low 0) (= negated 0)) 0 1))
(assert bounded)
(define-fun goal () Bool (<= surely indicator perhaps))
(assert (not goal))
(echo "twin of count, without the upper bound") (check-sat)
(assert (bounds negated sure (- value) defined))
(echo "lemma count") (check-sat)
(pop 1)

; Once a member is certain, a maximum is defined and at least the largest bound of a certain member.
; `anyone` says that a member has counted on H, and `anchored` that one was certain. This also bounds a
; negated minimum, which is the maximum of the negated values.
(push 1)
(declare-const anyone Bool) (declare-const anchored Bool)
(assert (and bounded (=> anchored (and anyone (<= bound so-far)))))
(define-fun next () Int (ite counts (ite anyone (most so-far value) value) so-far))
(define-fun next-bound () Int (ite certain (ite anchored (most bound low) low) bound))
(define-fun goal () Bool (=> (or anchored certain) (and (or anyone counts) (<= next-bound next))))
(assert (not goal))
(echo "twin of max, without a monotone scope") (check-sat)
(assert monotone)
(echo "lemma max") (check-sat)
(pop 1)

; A minimum is at least the least bound of all members, certain or not. So is a maximum with no certain
; member, and so is a negated maximum. A certain member makes each of them defined.
(push 1)
(declare-const anyone Bool)
(assert (and monotone (=> anyone (<= bound so-far))))
(define-fun with ((extreme Int)) Int (ite counts (ite anyone extreme value) so-far))
(define-fun goal () Bool
  (and (=> certain counts)
       (=> (or anyone counts)
           (and (<= (least bound low) (with (least so-far value)))
                (<= (least bound low) (with (most so-far value)))))))
(assert (not goal))
(echo "twin of min, without a bound on the member") (check-sat)
(assert bounded)
(echo "lemma min") (check-sat)
(pop 1)

; Agreement is the mean of an indicator that the member's value equals the node's own. It is surely 1 if all
; four bounds coincide, and surely 0 if the two ranges do not meet. theorem_mean.smt2 does the rest.
(push 1)
(declare-const high Int) (declare-const own Int) (declare-const own-low Int) (declare-const own-high Int)
(assert (and defined bounded (<= value high)))
(define-fun surely () Int (ite (= own-low own-high low high) 1 0))
(define-fun perhaps () Int (ite (and (<= own-low high) (<= low own-high)) 1 0))
(define-fun goal () Bool (<= surely (ite (= own value) 1 0) perhaps))
(assert (not goal))
(echo "twin of agreement, without bounds on the node's own value") (check-sat)
(assert (<= own-low own own-high))
(echo "lemma agreement") (check-sat)
(pop 1)
