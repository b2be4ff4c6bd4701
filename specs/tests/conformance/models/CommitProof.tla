---- MODULE CommitProof ----
\* The model of specs::commit_proof, from every state that satisfies its invariant.
EXTENDS Naturals
CONSTANTS N, TooWeak
VARIABLES yes, said, manager, prepared, phase
vars == <<yes, said, manager, prepared, phase>>
Rms == 1..N
sound == /\ ("commit" \in said) = (manager = "committed") /\ ("abort" \in said) = (manager = "aborted")
         /\ manager = "committed" => yes = Rms
         /\ TooWeak \/ prepared \subseteq yes
         /\ \A r \in Rms : CASE phase[r] = "working" -> r \notin yes
                             [] phase[r] = "prepared" -> r \in yes
                             [] phase[r] = "committed" -> manager = "committed"
                             [] phase[r] = "aborted" -> manager = "aborted" \/ r \notin yes
Init == /\ yes \in SUBSET Rms /\ said \in SUBSET {"commit", "abort"} /\ prepared \in SUBSET Rms
        /\ manager \in {"working", "committed", "aborted"}
        /\ phase \in [Rms -> {"working", "prepared", "committed", "aborted"}] /\ sound
Count(r) == manager = "working" /\ r \in yes /\ prepared' = prepared \cup {r}
            /\ UNCHANGED <<yes, said, manager, phase>>
Decide == /\ manager = "working" /\ UNCHANGED <<yes, prepared, phase>>
          /\ \/ prepared = Rms /\ manager' = "committed" /\ said' = said \cup {"commit"}
             \/ manager' = "aborted" /\ said' = said \cup {"abort"}
Vote(r) == /\ phase[r] = "working" /\ UNCHANGED <<said, manager, prepared>>
           /\ \/ phase' = [phase EXCEPT ![r] = "prepared"] /\ yes' = yes \cup {r}
              \/ phase' = [phase EXCEPT ![r] = "aborted"] /\ UNCHANGED yes
Learn(r) == /\ UNCHANGED <<yes, said, manager, prepared>>
            /\ \/ "commit" \in said /\ phase' = [phase EXCEPT ![r] = "committed"]
               \/ "abort" \in said /\ phase' = [phase EXCEPT ![r] = "aborted"]
Next == Decide \/ \E r \in Rms : Count(r) \/ Vote(r) \/ Learn(r)
Spec == Init /\ [][Next]_vars
====
