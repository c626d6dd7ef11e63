% Does some graph between the evidence and the whole graph break a claim?
% Each answer set is such a graph, so a claim that holds has none.
%
% The rules of the model, unfolded over the part of the graph that they can see, come as a circuit of
% flags and numbers. claim_data.lp reads the raw values, and claim_numbers.lp does the arithmetic.
%
% Input
%   node(Node)  edge(Edge,Source,Target)   the rows that the rules can see
%   evidence(node(Node))  evidence(edge(Edge))
%   presence(Flag,Element)                 Flag says that node(Node) or edge(Edge) is kept
%   every(Flag)  some(Flag)  input(Flag,Input)  negation(Flag,Input)
%   claim(Flag)                            the rule matches, and no higher rule of another class does
% Shown
%   kept(Element)
% Grounding is linear in the facts.

#defined node/1.  #defined edge/3.  #defined evidence/1.  #defined presence/2.
#defined input/2.  #defined negation/2.

% Any graph that holds the evidence. A node that leaves takes its edges with it.
kept(Element) :- evidence(Element).
{ kept(edge(Edge)) } :- edge(Edge,_,_).
{ kept(node(Node)) } :- node(Node).
kept(node(Source)) :- kept(edge(Edge)), edge(Edge,Source,_).
kept(node(Target)) :- kept(edge(Edge)), edge(Edge,_,Target).

% The flags that hold on that graph.
holds(Flag) :- presence(Flag,Element), kept(Element).
holds(Flag) :- every(Flag), holds(Input) : input(Flag,Input).
holds(Flag) :- some(Flag), input(Flag,Input), holds(Input).
holds(Flag) :- negation(Flag,Input), not holds(Input).

% Only graphs that break the claim are wanted.
:- claim(Flag), holds(Flag).

#show kept/1.
