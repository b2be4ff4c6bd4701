---- MODULE Bounded ----
\* An action constraint is about a step, even if it reads only one of the step's two states.
EXTENDS Naturals
VARIABLES up, down

Init == up = 0 /\ down \in {0, 9}
Next == \/ up' = up + 1 /\ down' = down
        \/ down' = down \div 3 /\ up' = up
From == up < 2
To == down' < 5
====
