% Which rule wins at each node, edge or graph, and so which label does it get?
%
% Input
%   target(Target, Name)                          what is to be labelled, and the user's name for it
%   outcome(Rule, Class)                          rules are tried from 0 upwards; the last is the default
%   variable(Rule, Variable)
%   condition(Rule, Variable, Term, Low, High)    closed bounds; #inf and #sup are no bound
%   edge_variable(Rule, Position, List)           it binds arcs whose edges pass List
%   part_of(Node, Graph)                          in a collection of graphs
%   matches(Rule, Target) :- ...                  each rule's pattern, over fits/3 and binds/5
%   value/3 (terms.lp), arc/3 (scopes.lp), passes/2 (columns.lp)
%
% Shown: label(Name, Class).
% Grounding grows with nodes x conditions, and with the embeddings of each pattern.

#defined target/2. #defined outcome/2. #defined variable/2. #defined condition/5.
#defined edge_variable/3. #defined part_of/2.
#defined node/1. #defined value/3. #defined arc/3. #defined passes/2.

% An undefined term has no value, so it lies in no interval.
inside(Term, Low, High, Node) :-
    condition(_, _, Term, Low, High), value(Term, Node, Value), Low <= Value, Value <= High.
fits(Rule, Variable, Node) :-
    variable(Rule, Variable), node(Node),
    inside(Term, Low, High, Node) : condition(Rule, Variable, Term, Low, High).
binds(Rule, Position, From, To, Edge) :-
    edge_variable(Rule, Position, List), passes(List, Edge), arc(Edge, From, To).

% The default matches everything, and the first rule that matches wins.
matches(Rule, Target) :- outcome(Rule, _), not outcome(Rule + 1, _), target(Target, _).
wins(First, Target) :- target(Target, _), First = #min { Rule : matches(Rule, Target) }.
label(Name, Class) :- wins(Rule, Target), target(Target, Name), outcome(Rule, Class).

#show label/2.
