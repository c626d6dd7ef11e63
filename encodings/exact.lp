% Which decision list, of all those within the limits, has the least cost?
%
% Input
%   candidate(Term)                         a term that conditions may use
%   value(Term, Node, Value)                derived from the graph by terms.lp
%   cost(Node, Class, Cost)                 the pseudo-labels: what it costs to give Node this Class
%   slot(Rule), max_conditions(Number)      room for rules 1, 2, ..., tried in that order
%   rule_price(Price), condition_price(Price)
%
% Shown
%   says(Rule, Class), default(Class), tests(Rule, Term)
%   from(Rule, Term, Node), up_to(Rule, Term, Node)   a closed bound, at the value that Term has at Node
%
% Grounding grows with rules x terms x nodes, and with the square of each term's distinct values.

#defined candidate/1. #defined value/3. #defined cost/3. #defined slot/1. #defined node/1.

class(Class) :- cost(_, Class, _).

% Only the values that a term takes can be told apart, so they are all the cut points there are.
known(Term, Node, Value) :- candidate(Term), value(Term, Node, Value).
level(Term, Value) :- known(Term, _, Value).
next(Term, Value, Next) :-
    level(Term, Value), Next = #min { Higher : level(Term, Higher), Higher > Value }, Next != #sup.
unknown(Term, Node) :- candidate(Term), node(Node), not known(Term, Node, _).

% ---- Choose a list

{ default(Class) : class(Class) } = 1.
{ says(Rule, Class) : class(Class) } 1 :- slot(Rule).
used(Rule) :- says(Rule, _).
:- used(Rule), slot(Rule - 1), not used(Rule - 1).

1 { tests(Rule, Term) : candidate(Term) } Most :- used(Rule), max_conditions(Most).

% An interval is the values that are neither below it nor above it, and it holds at least one.
{ below(Rule, Term, Value) } :- tests(Rule, Term), next(Term, Value, _).
{ above(Rule, Term, Value) } :- tests(Rule, Term), next(Term, _, Value).
:- below(Rule, Term, Next), next(Term, Value, Next), not below(Rule, Term, Value), next(Term, Next, _).
:- above(Rule, Term, Value), next(Term, Value, Next), not above(Rule, Term, Next).
:- below(Rule, Term, Value), above(Rule, Term, Next), next(Term, Value, Next).
lowest(Rule, Term, Next) :- below(Rule, Term, Value), next(Term, Value, Next), not below(Rule, Term, Next).
highest(Rule, Term, Value) :- above(Rule, Term, Next), next(Term, Value, Next), not above(Rule, Term, Value).

% ---- Run it

fails(Rule, Node) :- below(Rule, Term, Value), known(Term, Node, Value).
fails(Rule, Node) :- above(Rule, Term, Value), known(Term, Node, Value).
fails(Rule, Node) :- tests(Rule, Term), unknown(Term, Node).
covers(Rule, Node) :- used(Rule), node(Node), not fails(Rule, Node).

taken(Rule, Node) :- covers(Rule, Node).
taken(Rule, Node) :- taken(Rule - 1, Node), slot(Rule).
gets(Node, Class) :- covers(Rule, Node), not taken(Rule - 1, Node), says(Rule, Class).
gets(Node, Class) :- node(Node), default(Class), not taken(_, Node).

% ---- Objective: the guide's costs plus the price of size

% Every list pays each node's least cost, so only the excess is left for the solver to reason about.
least(Node, Least) :- node(Node), Least = #min { Cost : cost(Node, _, Cost) }.
excess(Node, Cost - Least) :- gets(Node, Class), cost(Node, Class, Cost), least(Node, Least), Cost > Least.
#minimize {
    Least, unavoidable, Node : least(Node, Least);
    Excess, error, Node : excess(Node, Excess);
    Price, rule, Rule : used(Rule), rule_price(Price);
    Price, condition, Rule, Term : tests(Rule, Term), condition_price(Price)
}.

% ---- Lists that need no visit, since one that remains is as good

% A last rule that agrees with the default does nothing, and nor does a condition that no node fails.
:- says(Rule, Class), default(Class), not used(Rule + 1).
bounded(Rule, Term) :- below(Rule, Term, Value), not next(Term, _, Value).
bounded(Rule, Term) :- above(Rule, Term, Value), not next(Term, Value, _).
:- tests(Rule, Term), not bounded(Rule, Term), not unknown(Term, _).

% Neighbouring rules of one class can swap, so they come in the order of their first terms.
starts_by(Rule, Later) :- tests(Rule, Term), candidate(Later), Term <= Later.
:- says(Rule, Class), says(Rule + 1, Class), tests(Rule + 1, Term), not starts_by(Rule, Term).

% A rule loses nothing by giving up nodes for which its class is the worst, or by taking in nodes for
% which it is the best. So a cut has something to gain just inside it and something to lose just outside.
gains(Class, Term, Value) :-
    known(Term, Node, Value), cost(Node, Class, Cost), cost(Node, _, Other), Cost < Other.
loses(Class, Term, Value) :-
    known(Term, Node, Value), cost(Node, Class, Cost), least(Node, Least), Cost > Least.
cut(Term, Value, Next; Term, Next, Value) :- next(Term, Value, Next).
idle(Class, Term, Inside, Outside) :-
    cut(Term, Inside, Outside), class(Class), not gains(Class, Term, Inside).
idle(Class, Term, Inside, Outside) :-
    cut(Term, Inside, Outside), gains(Class, Term, Outside), not loses(Class, Term, Outside).
:- says(Rule, Class), lowest(Rule, Term, Inside), idle(Class, Term, Inside, Outside), Outside < Inside.
:- says(Rule, Class), highest(Rule, Term, Inside), idle(Class, Term, Inside, Outside), Outside > Inside.

% ---- The answer

example(Term, Value, First) :- level(Term, Value), First = #min { Node : known(Term, Node, Value) }.
from(Rule, Term, Node) :- lowest(Rule, Term, Value), example(Term, Value, Node).
up_to(Rule, Term, Node) :- highest(Rule, Term, Value), example(Term, Value, Node).

#show says/2. #show default/1. #show tests/2. #show from/3. #show up_to/3.
