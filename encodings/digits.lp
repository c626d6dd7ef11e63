% What is the value of a term that may not fit clingo's 32 bits?
%
% A long number is a list of digits in `base`, the highest first: 120034 in base 100 is
% (12, (0, (34, ()))). Only the highest digit has a sign, so -1 is (-1, (99, (99, ()))), and lists of one
% length are ordered as their numbers are. Places run from 0 to `top`. The base is so small that the
% largest scope's sum of digits, and the product of two digits, stay under 2**30.
%
% Arithmetic is done as on paper: an operation fills the places, then `carry` makes digits of them.
% The blocks are used like those of terms.lp, and have its input and output.
% Grounding is that of terms.lp, times the number of places.

% ---- From numbers to digits and back

#program digits(a, top).
digits(a, Row, top, Number) :- value(a, Row, Number).
digits(a, Row, Place - 1, Lower) :- digits(a, Row, Place, (_, Lower)), Place > 0.

#program carry(t, top, base).
carry(t, Row, 0, 0, ()) :- place(t, Row, 0, _).
carry(t, Row, Place + 1, (Carry + Amount - Digit) / base, (Digit, Lower)) :-
    carry(t, Row, Place, Carry, Lower), Place < top, place(t, Row, Place, Amount),
    Digit = ((Carry + Amount) \ base + base) \ base.
value(t, Row, (Carry + Amount, Lower)) :- carry(t, Row, top, Carry, Lower), place(t, Row, top, Amount).

% ---- Operations

#program lengthen(t, top, a).
place(t, Row, 0, Value) :- value(a, Row, Value).
place(t, Row, 1..top, 0) :- value(a, Row, _).

#program long_sum(t, top, a, scope).
place(t, Node, Place, Sum) :-
    node(Node), Place = 0..top,
    Sum = #sum { Digit, Row : within(scope, Node, Row), digits(a, Row, Place, (Digit, _)) }.

% Multiplies by factor * base**shift.
#program long_times(t, top, a, factor, shift).
place(t, Row, Place, Product) :-
    value(a, Row, _), Place = 0..top,
    Product = #sum { Digit * factor : digits(a, Row, Place - shift, (Digit, _)) }.

#program long_minus(t, top, a, b).
place(t, Node, Place, Difference) :-
    value(a, Node, _), value(b, Node, _), Place = 0..top,
    Difference = #sum {  Digit, left  : digits(a, Node, Place, (Digit, _));
                        -Digit, right : digits(b, Node, Place, (Digit, _)) }.

% Long division by a short divisor. No remainder is negative, so the quotient is rounded down.
#program long_divide(t, top, a, b, base).
dividend(t, Node, top, Digit, Divisor) :-
    digits(a, Node, top, (Digit, _)), value(b, Node, Divisor), Divisor > 0.
dividend(t, Node, Place - 1, (Part \ Divisor + Divisor) \ Divisor * base + Digit, Divisor) :-
    dividend(t, Node, Place, Part, Divisor), digits(a, Node, Place - 1, (Digit, _)).
place(t, Node, Place, (Part - (Part \ Divisor + Divisor) \ Divisor) / Divisor) :-
    dividend(t, Node, Place, Part, Divisor).
