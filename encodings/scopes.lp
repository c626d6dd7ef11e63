% Which nodes, or which edges, does an aggregate at a node range over?
%
% Input
%   node(Node), edge(Edge, Source, Target), directed
%   route(Route, Direction, List)     edges that pass List, followed "out", "in" or "any" way
%   node_scope(Scope, Route, Steps)   the other nodes within Steps along Route
%   with_self(Scope)                  and the node itself
%   edge_scope(Scope, Route)          the node's own edges along Route
%   passes(List, Edge)                from columns.lp
%
% Output: within(Scope, Node, Row), and arc(Edge, From, To) for patterns.
% Grounding grows with the edges for one step, and with the pairs within reach for more.

#defined node/1. #defined edge/3. #defined directed/0. #defined passes/2.
#defined route/3. #defined node_scope/3. #defined with_self/1. #defined edge_scope/2.

arc(Edge, Source, Target) :- edge(Edge, Source, Target).
arc(Edge, Target, Source) :- edge(Edge, Source, Target), not directed.

% On an undirected graph every direction is "any".
forwards(Route, List)  :- route(Route, Direction, List), Direction != in.
backwards(Route, List) :- route(Route, Direction, List), Direction != out.
forwards(Route, List)  :- route(Route, _, List), not directed.
backwards(Route, List) :- route(Route, _, List), not directed.

step(Route, Source, Target, Edge) :- forwards(Route, List),  passes(List, Edge), edge(Edge, Source, Target).
step(Route, Target, Source, Edge) :- backwards(Route, List), passes(List, Edge), edge(Edge, Source, Target).

% Parallel edges count separately here, and a self loop once.
within(Scope, Node, Edge) :- edge_scope(Scope, Route), step(Route, Node, _, Edge).

% Nodes form a set, so neither changes it.
within(Scope, Node, Other) :- node_scope(Scope, Route, 1), step(Route, Node, Other, _), Other != Node.
within(Scope, Node, Node)  :- with_self(Scope), node(Node).

% Farther scopes follow walks, and count down the steps that are left.
walk(Scope, Route, Node, Node, Steps) :- node_scope(Scope, Route, Steps), Steps > 1, node(Node).
walk(Scope, Route, Node, Next, Left - 1) :-
    walk(Scope, Route, Node, Last, Left), Left > 0, step(Route, Last, Next, _).
within(Scope, Node, Other) :- walk(Scope, _, Node, Other, _), Other != Node.
