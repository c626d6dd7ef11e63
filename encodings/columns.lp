% Which rows of the node table and the edge table pass which tests of their raw values?
%
% Input
%   node(Node), edge(Edge, Source, Target)   the rows of the two tables, numbered from 0
%   cell(Column, Row, Value)                 a value other than 0; Column is (node, Name) or (edge, Name)
%   missing(Column, Row)                     no value; any row with neither fact holds 0
%   checklist(List, Table, Size)             Size tests of one table
%   member(List, Position, check(Column, Comparison, Constant))
% A category is its text. A double is a whole number that keeps its order among the column's values
% and the constants, with 0 for 0, so no comparison is ever rounded.
%
% Output: tally(List, Row, Count), and passes(List, Row) where all the tests hold.
% Grounding grows with the cells and with rows x lists.

#defined node/1. #defined edge/3. #defined cell/3. #defined missing/2.
#defined checklist/3. #defined member/3.

row(node, Node) :- node(Node).
row(edge, Edge) :- edge(Edge, _, _).

filled(Column, Row) :- cell(Column, Row, _).
filled(Column, Row) :- missing(Column, Row).

% Each test is decided once for each distinct value of its column.
test(Column, Comparison, Constant) :- member(_, _, check(Column, Comparison, Constant)).
occurs(Column, Value) :- cell(Column, _, Value).
occurs(Column, 0) :- test(Column, _, _).
accepts(Column, lt, Constant, Value) :- test(Column, lt, Constant), occurs(Column, Value), Value <  Constant.
accepts(Column, le, Constant, Value) :- test(Column, le, Constant), occurs(Column, Value), Value <= Constant.
accepts(Column, eq, Constant, Value) :- test(Column, eq, Constant), occurs(Column, Value), Value =  Constant.
accepts(Column, ne, Constant, Value) :- test(Column, ne, Constant), occurs(Column, Value), Value != Constant.
accepts(Column, ge, Constant, Value) :- test(Column, ge, Constant), occurs(Column, Value), Value >= Constant.
accepts(Column, gt, Constant, Value) :- test(Column, gt, Constant), occurs(Column, Value), Value >  Constant.

% No test holds on a missing value.
wanted(List, Position, Column, Value) :-
    member(List, Position, check(Column, Comparison, Constant)), accepts(Column, Comparison, Constant, Value).
holds(List, Row, Position) :- wanted(List, Position, Column, Value), cell(Column, Row, Value).
holds(List, Row, Position) :-
    wanted(List, Position, (Table, Name), 0), row(Table, Row), not filled((Table, Name), Row).

tally(List, Row, Count) :-
    checklist(List, Table, _), row(Table, Row), Count = #count { Position : holds(List, Row, Position) }.
passes(List, Row) :- checklist(List, _, Size), tally(List, Row, Size).
