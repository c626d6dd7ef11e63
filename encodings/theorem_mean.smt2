; Does the checker's bound on a mean hold on every graph H between the evidence W and the whole graph G? The
; checker takes the bounds of the certain members, adds those of the others in ascending order while that
; lowers the mean, and rounds. Call the mean that it reaches, before rounding, the pivot.
;
; Each lemma denies its goal and must be unsat. Its twin lacks the last premise and must be sat. Run with
; `z3 FILE`; docs/theorem.md joins the lemmas into the argument.

(set-logic QF_NIRA)

(declare-const pivot Real)
(define-fun rounds-down ((exact Real) (rounded Int)) Bool
  (and (<= (to_real rounded) exact) (< exact (+ (to_real rounded) 1.0))))

; Adding `next` to `count` members lowers their mean exactly if next * count < total. Once one member does
; not, no later one does, so bisection finds the first that does not.
(push 1)
(declare-const count Real) (declare-const total Real) (declare-const next Real) (declare-const later Real)
(assert (and (>= count 1.0) (>= (* next count) total)))
(define-fun goal () Bool (>= (* later (+ count 1.0)) (+ total next)))
(assert (not goal))
(echo "twin of mean stops once, without ascending order") (check-sat)
(assert (<= next later))
(echo "lemma mean stops once") (check-sat)
(pop 1)

; Where it stops, the optional members that were taken are at most the pivot, and the others at least the
; pivot. `last` was taken because it lowered the mean, or because there was nobody else.
(push 1)
(declare-const count Real) (declare-const total Real) (declare-const taken Real) (declare-const last Real)
(declare-const next Real) (declare-const skipped Real)
(assert (and (>= count 1.0) (= (* pivot count) total) (<= taken last) (<= next skipped)))
(assert (or (< (* last (- count 1.0)) (- total last)) (and (= count 1.0) (= total last))))
(define-fun goal () Bool (<= taken pivot skipped))
(assert (not goal))
(echo "twin of mean pivot, without the test for stopping") (check-sat)
(assert (>= (* next count) total))
(echo "lemma mean pivot") (check-sat)
(pop 1)

; Add up `value - pivot` over the members that count on H, and `low - pivot` over those that the checker
; took. With each further member the first sum stays at least the second, whichever members H has.
(push 1)
(declare-const excess Real) (declare-const taken-excess Real) (declare-const low Real)
(declare-const value Real)
(declare-const counts Bool) (declare-const certain Bool) (declare-const taken Bool)
(assert (and (<= taken-excess excess) (=> counts (<= low value)) (=> certain (and counts taken))))
(define-fun goal () Bool
  (<= (+ taken-excess (ite taken (- low pivot) 0.0)) (+ excess (ite counts (- value pivot) 0.0))))
(assert (not goal))
(echo "twin of mean worst case, without taking the members below the pivot") (check-sat)
(assert (or certain (ite taken (<= low pivot) (>= low pivot))))
(echo "lemma mean worst case") (check-sat)
(pop 1)

; The second sum ends at 0, so the first is not negative, and the exact mean on H is at least the pivot.
(push 1)
(declare-const mean Real) (declare-const count Real) (declare-const total Real)
(assert (and (= (* mean count) total) (>= (- total (* pivot count)) 0.0)))
(define-fun goal () Bool (<= pivot mean))
(assert (not goal))
(echo "twin of mean, without a member on H") (check-sat)
(assert (>= count 1.0))
(echo "lemma mean") (check-sat)
(pop 1)

; Multiplying by the gain and rounding down keeps the order.
(push 1)
(declare-const mean Real) (declare-const gain Real)
(declare-const value Int) (declare-const bound Int)
(assert (and (<= pivot mean) (rounds-down (* gain mean) value) (rounds-down (* gain pivot) bound)))
(define-fun goal () Bool (<= bound value))
(assert (not goal))
(echo "twin of mean rounding, without a positive gain") (check-sat)
(assert (> gain 0.0))
(echo "lemma mean rounding") (check-sat)
(pop 1)

; For the upper bound the pivot is that of the negated values. The mean is rounded down, so the bound on its
; negation may be rounded up. Both are here multiplied by the gain already.
(push 1)
(declare-const mean Real)
(declare-const value Int) (declare-const bound Int)
(assert (and (<= pivot (- mean)) (rounds-down mean value)))
(define-fun goal () Bool (<= bound (- value)))
(assert (not goal))
(echo "twin of mean negated, without rounding up by less than 1") (check-sat)
(assert (rounds-down (- pivot) (- bound)))
(echo "lemma mean negated") (check-sat)
(pop 1)
