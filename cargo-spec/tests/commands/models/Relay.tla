---- MODULE Relay ----
\* Fairness of a group of actions, for each runner or for all of them together.
EXTENDS Naturals
CONSTANT Runner
VARIABLE leg

TypeOK ==
     (* Every runner is somewhere. *)
  /\ DOMAIN leg = Runner
     (* The track has three legs. *)
  /\ leg \in [Runner -> 0..3-1]

Start(runner) == leg[runner] = 0 /\ leg' = [leg EXCEPT ![runner] = 1]
Run(runner, by) == leg[runner] > 0 /\ leg' = [leg EXCEPT ![runner] = (leg[runner] + by) % 3]
Move(runner) == Start(runner) \/ \E by \in {1} : Run(runner, by)

Spec == leg = [runner \in Runner |-> 0] /\ [][\E runner \in Runner : Move(runner)]_leg
Each == Spec /\ \A runner \in Runner : WF_leg(Move(runner))
Together == Spec /\ WF_leg(\E runner \in Runner : Start(runner) \/ \E by \in {1} : Run(runner, by))

AllArrive == \A runner \in Runner : []<>(leg[runner] = 2)
OneMoves == [][\E runner \in Runner, to \in 0..2 : leg' = [leg EXCEPT ![runner] = to]]_leg
====
