---- MODULE Register ----
\* What Lease is meant to implement.
CONSTANT Owners
VARIABLE holders

Init == holders = {}
Acquire(owner) == holders = {} /\ holders' = {owner}
Release == holders # {} /\ holders' = {}
Spec == Init /\ [][Release \/ \E owner \in Owners : Acquire(owner)]_holders
LiveSpec == Spec /\ WF_holders(Release)
====
