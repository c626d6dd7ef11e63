% What do the raw values of a node or an edge say? Part of a claim: see claim.lp.
%
% A category is a string. The double Sign * (High * 2**26 + Low) * 2**(Exponent - 53), with High from
% 2**26 to 2**27 - 1, is the tuple (Sign, Sign*Exponent, Sign*High, Sign*Low), and zero is (0,0,0,0).
% Tuples are then in the order of the doubles, so no comparison rounds.
%
% Input, where Row is node(Node) or edge(Edge)
%   value(Row,Column,Value)  missing(Row,Column)     a cell with neither is zero
%   label(Row,Label)                                 the given label
%   check(List,Index,Column,Comparison,Constant)
%   tally(Number,Row,List)                           Number is how many of the checks hold
%   mantissa(Number,Row,Column,Zeros)                Number is the mantissa, less its last Zeros digits
%   indicator(Number,Row,Label)                      Number is 1 if that label is given, and else 0
%   known(Flag,Row,Column)  labelled(Flag,Row)  same(Flag,Column,Row,Other)
% Derived
%   holds(Flag)  digit(Number,Place)
% Grounding is linear in rows times checks, and leaves only facts.

#defined value/3.  #defined missing/2.  #defined label/2.  #defined check/5.  #defined tally/3.
#defined mantissa/4.  #defined indicator/3.  #defined known/3.  #defined labelled/2.  #defined same/4.

% The cells that are read, with the gaps filled.
read(Row,Column) :- tally(_,Row,List), check(List,_,Column,_,_).
read(Row,Column) :- same(_,Column,Row,_).
read(Row,Column) :- same(_,Column,_,Row).
cell(Row,Column,Value) :- value(Row,Column,Value).
cell(Row,Column,(0,0,0,0)) :- read(Row,Column), not value(Row,Column,_), not missing(Row,Column).

% A check passes if its comparison admits the side of the constant on which the value lies.
% A missing value lies on no side.
admits("<",below;  "<=",below;  "<=",equal;  "=",equal;  "!=",below;
       "!=",above;  ">=",equal;  ">=",above;  ">",above).
passes(Number,Index) :-
    tally(Number,Row,List), check(List,Index,Column,Comparison,Constant), cell(Row,Column,Value),
    1 { admits(Comparison,below) : Value < Constant;
        admits(Comparison,equal) : Value = Constant;
        admits(Comparison,above) : Value > Constant }.
passed(Number,Count) :- tally(Number,_,_), Count = #count { Index : passes(Number,Index) }.

% The binary digits that are 1.
digit(Number,Place) :- passed(Number,Count), Count > 0, Place = 0..30, Count & 2**Place > 0.
digit(Number,0) :- indicator(Number,Row,Label), label(Row,Label).
digit(Number,Place-Zeros) :-
    mantissa(Number,Row,Column,Zeros), value(Row,Column,(_,_,_,Low)), Place = 0..25, |Low| & 2**Place > 0.
digit(Number,26+Place-Zeros) :-
    mantissa(Number,Row,Column,Zeros), value(Row,Column,(_,_,High,_)), Place = 0..26, |High| & 2**Place > 0.

holds(Flag) :- known(Flag,Row,Column), not missing(Row,Column).
holds(Flag) :- labelled(Flag,Row), label(Row,_).
holds(Flag) :- same(Flag,Column,Row,Other), cell(Row,Column,Value), cell(Other,Column,Value).
