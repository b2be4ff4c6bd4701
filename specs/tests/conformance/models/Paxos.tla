---- MODULE Paxos ----
\* The model of specs::paxos. A message is <<from, to, kind, content>>, and ballot 0 is no vote.
EXTENDS Naturals, FiniteSets, TLC
CONSTANTS Acceptors, B, V, IgnoreVotes
VARIABLES net, pc, promisedBy, latest, promised, votes
vars == <<net, pc, promisedBy, latest, promised, votes>>
Ballots == 1..B
None == <<0, 0>>
Later(a, b) == IF a[1] > b[1] \/ (a[1] = b[1] /\ a[2] > b[2]) THEN a ELSE b
Last(S) == IF S = {} THEN None ELSE CHOOSE a \in S : \A b \in S : Later(a, b) = a
Majority(S) == 2 * Cardinality(S) > Cardinality(Acceptors)
Init == /\ net = {} /\ pc = [b \in Ballots |-> "prepare"] /\ promisedBy = [b \in Ballots |-> {}]
        /\ latest = [b \in Ballots |-> None]
        /\ promised = [a \in Acceptors |-> 0] /\ votes = [a \in Acceptors |-> {}]
Prepare(b) == /\ pc[b] = "prepare" /\ pc' = [pc EXCEPT ![b] = "collect"]
              /\ net' = net \cup {<<b, a, "prepare", <<b, 0>>>> : a \in Acceptors}
              /\ UNCHANGED <<promisedBy, latest, promised, votes>>
Collect(b) == /\ pc[b] = "collect" /\ ~Majority(promisedBy[b])
              /\ \E m \in net : /\ m[3] = "promise" /\ m[2] = b
                                /\ promisedBy' = [promisedBy EXCEPT ![b] = @ \cup {m[1]}]
                                /\ latest' = [latest EXCEPT ![b] = Later(@, m[4])]
              /\ UNCHANGED <<net, pc, promised, votes>>
Propose(b) == /\ pc[b] = "collect" /\ Majority(promisedBy[b]) /\ pc' = [pc EXCEPT ![b] = "done"]
              /\ \E v \in 0..(V - 1) : /\ IgnoreVotes \/ latest[b] = None \/ latest[b][2] = v
                                       /\ net' = net \cup {<<b, a, "accept", <<b, v>>>> : a \in Acceptors}
              /\ UNCHANGED <<promisedBy, latest, promised, votes>>
Receive(a) == \E m \in net : /\ m[3] # "promise" /\ m[2] = a /\ UNCHANGED <<pc, promisedBy, latest>>
    /\ CASE m[3] = "prepare" /\ m[1] > promised[a] ->
              /\ promised' = [promised EXCEPT ![a] = m[1]] /\ UNCHANGED votes
              /\ net' = net \cup {<<a, m[1], "promise", Last(votes[a])>>}
         [] m[3] = "accept" /\ m[1] >= promised[a] ->
              /\ promised' = [promised EXCEPT ![a] = m[1]] /\ UNCHANGED net
              /\ votes' = [votes EXCEPT ![a] = @ \cup {m[4]}]
         [] OTHER -> UNCHANGED <<net, promised, votes>>
Next == (\E b \in Ballots : Prepare(b) \/ Collect(b) \/ Propose(b)) \/ \E a \in Acceptors : Receive(a)
Spec == Init /\ [][Next]_vars
chosen == {v \in 0..(V - 1) : \E b \in Ballots : Majority({a \in Acceptors : <<b, v>> \in votes[a]})}
agreement == Cardinality(chosen) <= 1
refinement == chosen = {} /\ [][chosen = {} /\ Cardinality(chosen') = 1]_chosen
Symmetry == Permutations(Acceptors)
====
