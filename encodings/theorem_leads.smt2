; Do the checker's bounds on scaled terms, differences and leads hold on every graph H between the evidence
; and the whole graph, and do bounds settle conditions as the checker takes them to?
;
; Each lemma denies its goal and must be unsat. Its twin lacks the last premise and must be sat. Run with
; `z3 FILE`; docs/theorem.md joins the lemmas into the argument.

(set-logic QF_NIRA)

; A bound says that a value is at least `low` on each H that defines it, and, if `sure`, that every H does.
; An upper bound is a bound on the negated value.
(define-fun bounds ((low Int) (sure Bool) (value Int) (defined Bool)) Bool
  (and (=> defined (<= low value)) (=> sure defined)))
(define-fun least ((a Int) (b Int)) Int (ite (< a b) a b))
(define-fun most ((a Int) (b Int)) Int (ite (< a b) b a))

; A term times a factor.
(push 1)
(declare-const factor Int) (declare-const low Int) (declare-const value Int)
(declare-const sure Bool) (declare-const defined Bool)
(assert (bounds low sure value defined))
(define-fun goal () Bool (bounds (* factor low) sure (* factor value) defined))
(assert (not goal))
(echo "twin of scaled, without a positive factor") (check-sat)
(assert (> factor 0))
(echo "lemma scaled") (check-sat)
(pop 1)

; Any two terms, bounded apart: the first from below and the second from above.
(push 1)
(declare-const a Int) (declare-const b Int) (declare-const a-low Int) (declare-const b-negated Int)
(declare-const a-sure Bool) (declare-const b-sure Bool) (declare-const a-defined Bool)
(declare-const b-defined Bool)
(assert (bounds a-low a-sure a a-defined))
(define-fun goal () Bool
  (bounds (+ a-low b-negated) (and a-sure b-sure) (- a b) (and a-defined b-defined)))
(assert (not goal))
(echo "twin of difference, without an upper bound on the second term") (check-sat)
(assert (bounds b-negated b-sure (- b) b-defined))
(echo "lemma difference") (check-sat)
(pop 1)

; Two sums or means over one scope whose operands are defined at the same nodes have the same members on H.
; So the difference of their totals is the total of the differences. This is the step for one member.
(push 1)
(declare-const a Int) (declare-const b Int) (declare-const a-total Int) (declare-const b-total Int)
(declare-const a-count Int) (declare-const b-count Int) (declare-const differences Int)
(declare-const in-H Bool) (declare-const a-defined Bool) (declare-const b-defined Bool)
(assert (and (= a-count b-count) (= (- a-total b-total) differences)))
(define-fun part ((defined Bool) (value Int)) Int (ite (and in-H defined) value 0))
(define-fun goal () Bool
  (and (= (+ a-count (part a-defined 1)) (+ b-count (part b-defined 1)))
       (= (- (+ a-total (part a-defined a)) (+ b-total (part b-defined b)))
          (+ differences (part (and a-defined b-defined) (- a b))))))
(assert (not goal))
(echo "twin of paired members, without operands that are defined alike") (check-sat)
(assert (= a-defined b-defined))
(echo "lemma paired members") (check-sat)
(pop 1)

; Each of two means is rounded down on its own, so their difference may be less than the exact mean of the
; differences. Rounding the bound down too is slack enough: floor(a) - floor(b) >= floor(a - b).
(push 1)
(declare-const a-rounded Real) (declare-const b-rounded Real) (declare-const a-rest Real)
(declare-const b-rest Real) (declare-const over Real)
(declare-const whole Int)
; Each exact mean is its rounded value plus a rest. The bound is the rounded difference plus `over`.
(define-fun bound () Real (+ (- a-rounded b-rounded) over))
(assert (and (<= 0.0 a-rest) (< a-rest 1.0) (<= 0.0 b-rest) (< b-rest 1.0)))
(assert (<= bound (- (+ a-rounded a-rest) (+ b-rounded b-rest))))
(define-fun goal () Bool (<= bound (- a-rounded b-rounded)))
(assert (not goal))
(echo "twin of paired rounding, without a bound that is a whole number like the rounded means") (check-sat)
(assert (= over (to_real whole)))
(echo "lemma paired rounding") (check-sat)
(pop 1)

; A lead is the least of its differences, rival by rival. This is the step for one more rival.
(push 1)
(declare-const own Int) (declare-const strongest Int) (declare-const rival Int) (declare-const low Int)
(declare-const next-low Int)
(declare-const sure Bool) (declare-const defined Bool) (declare-const next-sure Bool)
(declare-const next-defined Bool)
(assert (bounds low sure (- own strongest) defined))
(define-fun goal () Bool
  (bounds (least low next-low) (and sure next-sure)
          (- own (most strongest rival)) (and defined next-defined)))
(assert (not goal))
(echo "twin of lead, without a bound against every rival") (check-sat)
(assert (bounds next-low next-sure (- own rival) next-defined))
(echo "lemma lead") (check-sat)
(pop 1)

; A negated lead is the largest of the reversed differences.
(push 1)
(declare-const own Int) (declare-const strongest Int) (declare-const rival Int) (declare-const low Int)
(declare-const next-low Int)
(declare-const sure Bool) (declare-const defined Bool) (declare-const next-sure Bool)
(declare-const next-defined Bool)
(assert (bounds low sure (- strongest own) defined))
(define-fun goal () Bool
  (bounds (most low next-low) (and sure next-sure)
          (- (most strongest rival) own) (and defined next-defined)))
(assert (not goal))
(echo "twin of lead negated, without a bound against the new rival") (check-sat)
(assert (bounds next-low next-sure (- rival own) next-defined))
(echo "lemma lead negated") (check-sat)
(pop 1)

; A condition holds on H if both bounds lie in its interval and the value is sure to be defined.
(push 1)
(declare-const value Int) (declare-const low Int) (declare-const negated Int) (declare-const from Int)
(declare-const to Int)
(declare-const sure Bool) (declare-const defined Bool)
(assert (and (bounds low sure value defined) (bounds negated sure (- value) defined)))
(assert (and (<= from low) (<= (- negated) to)))
(define-fun goal () Bool (and defined (<= from value to)))
(assert (not goal))
(echo "twin of always, without a value that every H defines") (check-sat)
(assert sure)
(echo "lemma always") (check-sat)
(pop 1)

; It fails on H if one bound lies beyond its interval. The value need not be defined.
(push 1)
(declare-const value Int) (declare-const low Int) (declare-const negated Int) (declare-const from Int)
(declare-const to Int)
(declare-const sure Bool) (declare-const defined Bool)
(assert (and (bounds low sure value defined) (bounds negated sure (- value) defined)))
(assert (or (>= low to) (< (- negated) from)))
(define-fun goal () Bool (not (and defined (<= from value to))))
(assert (not goal))
(echo "twin of never, without a strict gap") (check-sat)
(assert (distinct low to))
(echo "lemma never") (check-sat)
(pop 1)

; A lead is below its interval as soon as it is so against one rival.
(push 1)
(declare-const own Int) (declare-const rival Int) (declare-const strongest Int) (declare-const low Int)
(declare-const from Int)
(declare-const sure Bool) (declare-const defined Bool) (declare-const pair-defined Bool)
(assert (and (bounds low sure (- rival own) pair-defined) (=> defined pair-defined) (> low (- from))))
(define-fun goal () Bool (not (and defined (<= from (- own strongest)))))
(assert (not goal))
(echo "twin of never by one rival, without a rival from the lead's own list") (check-sat)
(assert (<= rival strongest))
(echo "lemma never by one rival") (check-sat)
(pop 1)
