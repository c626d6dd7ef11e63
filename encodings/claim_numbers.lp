% Exact arithmetic on whichever graph is kept. Part of a claim: see claim.lp.
%
% Assigning a sum over optional edges would ground one rule for each of exponentially many values. So a
% number is guessed as binary digits, and sums that must not be negative leave it only its true value.
% The mean Q of N members with the total T, for one, is fixed by T - N*Q >= 0 and N*Q + N - 1 - T >= 0.
% No sum comes near 2**31: a longer one arrives as a sum for each limb, joined by guessed carries.
%
% Input
%   unknown(Number,Width)
%   sum(Sum)
%   part(Sum,Index,Guard,Factor,Number,First,Last)   where Guard holds, add Factor times the digits
%                                                    First..Last of Number; `one` is the number 1
%   comparison(Flag,Sum)                             Flag holds exactly if Sum >= 0
%   required(Sum,Flag)                               Sum >= 0 wherever Flag holds
%   member(Mean,Index,Guard)
%   required(Sum,Mean,Size)                          Sum >= 0 wherever Size members of Mean take part
%   asserted(Flag)
% Grounding is linear in parts times digits, and quadratic in the members of one mean.

#defined unknown/2.  #defined sum/1.  #defined part/7.  #defined comparison/2.
#defined required/2.  #defined member/3.  #defined required/3.  #defined asserted/1.

digit(one,0).
{ digit(Number,0..Width-1) } :- unknown(Number,Width).

nonnegative(Sum) :- sum(Sum), #sum {
    Factor * 2**(Place-First),Index,Place :
        part(Sum,Index,Guard,Factor,Number,First,Last), holds(Guard), digit(Number,Place), First <= Place <= Last
} >= 0.

% Comparisons are guessed and then checked, so that no sum is recursive.
{ holds(Flag) } :- comparison(Flag,_).
:- comparison(Flag,Sum), holds(Flag), not nonnegative(Sum).
:- comparison(Flag,Sum), not holds(Flag), nonnegative(Sum).

% The definitions of the unknown numbers. Dividing case by case keeps every sum linear.
size(Mean,Size) :- member(Mean,0,_), Size = #count { Index : member(Mean,Index,Guard), holds(Guard) }.
:- required(Sum,Mean,Size), size(Mean,Size), not nonnegative(Sum).
:- required(Sum,Flag), holds(Flag), not nonnegative(Sum).
:- asserted(Flag), not holds(Flag).
