% What is the value of a term at each row?
%
% Each block is one operation, and is written out once for each use, with `t` naming its result and
% `a` and `b` its operands. No term then depends on itself, so every aggregate grounds to a fact.
%
% Input:  tally/3, cell/3 and filled/2 (columns.lp), within/3 (scopes.lp), given(Node, Class)
% Output: value(Term, Row, Value), with no atom where the term is undefined
% Grounding grows with the rows, or the scope's pairs, for each use.

#defined value/3. #defined given/2.

% ---- Terms that read one row

#program constant(t, table, number).
value(t, Row, number) :- row(table, Row).

#program tally(t, list).
value(t, Row, Count) :- tally(list, Row, Count).

#program raw(t, column).
value(t, Node, Value) :- cell(column, Node, Value).
value(t, Node, 0) :- node(Node), not filled(column, Node).

#program given(t, label).
value(t, Node, 1) :- given(Node, label).
value(t, Node, 0) :- given(Node, Other), Other != label.

% ---- Operations that only compare, and so serve the long numbers of digits.lp too

#program present(t, a, scope).
value(t, Node, Count) :- node(Node), Count = #count { Row : within(scope, Node, Row), value(a, Row, _) }.

#program count(t, a, scope, zero).
value(t, Node, Count) :-
    node(Node), Count = #count { Row : within(scope, Node, Row), value(a, Row, Value), Value != zero }.

% Written as two bounds, since an equality would have the grounder visit every node of equal value.
#program alike(t, a, scope).
value(t, Node, Count) :-
    value(a, Node, Own),
    Count = #count { Other : within(scope, Node, Other), value(a, Other, Value), Own <= Value, Value <= Own }.

#program max(t, a, scope).
value(t, Node, Most) :-
    node(Node), Most = #max { Value : within(scope, Node, Row), value(a, Row, Value) }, Most != #inf.

#program min(t, a, scope).
value(t, Node, Least) :-
    node(Node), Least = #min { Value : within(scope, Node, Row), value(a, Row, Value) }, Least != #sup.

#program rival(t, position, a).
rival(t, Node, position, Value) :- value(a, Node, Value).

#program strongest(t, rivals).
value(t, Node, Most) :-
    node(Node), rivals = #count { Position : rival(t, Node, Position, _) },
    Most = #max { Value : rival(t, Node, _, Value) }.

% ---- Arithmetic, for terms that cannot reach 2**30

% The row is part of the tuple, or equal values would count once.
#program sum(t, a, scope).
value(t, Node, Sum) :- node(Node), Sum = #sum { Value, Row : within(scope, Node, Row), value(a, Row, Value) }.

#program times(t, a, factor).
value(t, Row, Value * factor) :- value(a, Row, Value).

#program minus(t, a, b).
value(t, Node, Left - Right) :- value(a, Node, Left), value(b, Node, Right).

% clingo rounds towards 0. Taking off a remainder that is never negative rounds down.
#program divide(t, a, b).
value(t, Node, (Value - (Value \ Divisor + Divisor) \ Divisor) / Divisor) :-
    value(a, Node, Value), value(b, Node, Divisor), Divisor > 0.
