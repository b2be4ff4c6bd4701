---- MODULE Restart ----
\* The environment writes the variables of processes, and a crash keeps only the durable ones.
EXTENDS Naturals
CONSTANT Faults
VARIABLES pc, term, cache, mood, faults
vars == <<pc, term, cache, mood, faults>>
Nodes == 0..1
Init == /\ pc = [n \in Nodes |-> "load"] /\ term = [n \in Nodes |-> 0] /\ cache = [n \in Nodes |-> 0]
        /\ mood \in [Nodes -> 0..1] /\ faults = Faults
Load(n) == /\ pc[n] = "load" /\ cache' = [cache EXCEPT ![n] = term[n] + 1]
           /\ pc' = [pc EXCEPT ![n] = "save"] /\ UNCHANGED <<term, mood, faults>>
Save(n) == /\ pc[n] = "save" /\ term' = [term EXCEPT ![n] = cache[n]]
           /\ pc' = [pc EXCEPT ![n] = "done"] /\ UNCHANGED <<cache, mood, faults>>
Crash(n) == /\ faults > 0 /\ faults' = faults - 1 /\ pc' = [pc EXCEPT ![n] = "load"]
            /\ cache' = [cache EXCEPT ![n] = 0] /\ \E m \in 0..1 : mood' = [mood EXCEPT ![n] = m]
            /\ UNCHANGED term
Decay == cache' = [n \in Nodes |-> IF cache[n] > mood[n] THEN cache[n] - 1 ELSE cache[n]]
         /\ UNCHANGED <<pc, term, mood, faults>>
Next == (\E n \in Nodes : Load(n) \/ Save(n) \/ Crash(n)) \/ Decay
Spec == Init /\ [][Next]_vars
small == \A n \in Nodes : term[n] <= 2
====
