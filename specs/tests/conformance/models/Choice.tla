---- MODULE Choice ----
\* The value of each CHOOSE, as TLC finds it.
EXTENDS Naturals, Sequences, FiniteSets
ASSUME (CHOOSE s \in SUBSET (1..3) : 3 \in s \/ Cardinality(s) = 2) = {3}
ASSUME (CHOOSE s \in {{1, 2}, {3}} : TRUE) = {3}
ASSUME (CHOOSE q \in {<<1, 1>>, <<2>>} : TRUE) = <<2>>
ASSUME (CHOOSE s \in {{{1, 2}, {4}}, {{1, 3}, {3}}} : TRUE) = {{1, 3}, {3}}
ASSUME (CHOOSE p \in {<<{1, 2}, 0>>, <<{3}, 1>>} : TRUE) = <<{3}, 1>>
ASSUME (CHOOSE r \in {[s |-> {1, 2}], [s |-> {3}]} : TRUE) = [s |-> {3}]
F == [k \in {1, 3} |-> 0]
G == [k \in {1, 2} |-> 9]
ASSUME (CHOOSE f \in {F, G} : TRUE) = G
ASSUME (CHOOSE x \in {3, 1, 2} : x > 1) = 2
ASSUME (CHOOSE b \in BOOLEAN : TRUE) = FALSE
====
