---- MODULE Walk ----
\* Fairness of half a step, and of a step that counts only if it changes one variable.
EXTENDS Naturals
VARIABLES left, right
vars == <<left, right>>

Left == left' \in {left, (left + 1) % 3}
Right == right' \in 0..1
Spec == left = 0 /\ right = 0 /\ [][Left /\ Right]_vars
ByVars == Spec /\ WF_vars(Left /\ Right)
ByHalf == Spec /\ WF_left(Left)
Wraps == []<><<left' < left>>_left
Far == left + right < 3
Position == left
====
