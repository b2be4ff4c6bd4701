---- MODULE Stale ----
\* The algorithm was changed after it was translated, and TLC checks the translation.
EXTENDS Naturals
(* --algorithm Stale {
  variables count = 0;
  { Up: while (count < 9) { count := count + 1 } }
} *)
\* BEGIN TRANSLATION
VARIABLES count, pc
vars == <<count, pc>>
Init == count = 0 /\ pc = "Up"
Up == /\ pc = "Up"
      /\ IF count < 3 THEN count' = count + 1 /\ pc' = "Up" ELSE pc' = "Done" /\ count' = count
Terminating == pc = "Done" /\ UNCHANGED vars
Next == Up \/ Terminating
Spec == Init /\ [][Next]_vars
\* END TRANSLATION
====
