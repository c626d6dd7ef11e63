% Which rules of an ordered pool, closed by which default, make the best list?
%
% Examples that the same rules match form one group. A group gets the class of the first used rule
% that matches it.
%
% Input   rule(Rule, Class, Price)    a smaller Rule is tried earlier
%         class(Class)
%         most(Size)                  the largest number of rules
%         matches(Group, Rule)
%         cost(Group, Class, Cost)    the guide-weighted errors of giving the group this class, if any
% Shown   used(Rule), default(Class)
% Ground  for each group, the square of the number of rules that match it, plus one rule a class

#defined rule/3. #defined class/1. #defined most/1. #defined matches/2. #defined cost/3.

{ used(Rule) : rule(Rule, _, _) } Size :- most(Size).
1 { default(Class) : class(Class) } 1 :- most(_).

gets(Group, Class) :- cost(Group, Class, _), matches(Group, Rule), rule(Rule, Class, _), used(Rule),
    not used(Earlier) : matches(Group, Earlier), Earlier < Rule, not rule(Earlier, Class, _).
gets(Group, Class) :- cost(Group, Class, _), default(Class), not used(Rule) : matches(Group, Rule).

#minimize { Cost, errors, Group, Class : cost(Group, Class, Cost), gets(Group, Class) }.
#minimize { Price, size, Rule : rule(Rule, _, Price), used(Rule) }.

#show used/1. #show default/1.
