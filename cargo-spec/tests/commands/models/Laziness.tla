---- MODULE Laziness ----
\* TLC computes a LET or an argument only when it is needed, and EXCEPT ignores a key that isn't there.
EXTENDS Integers, Sequences, FiniteSets
VARIABLES queue, table, total

Or(test, value, otherwise) == IF test THEN value ELSE otherwise
RECURSIVE Nth(_, _)
Nth(count, last) == IF count > 1 THEN Nth(count - 1, last) ELSE IF count = 1 THEN last ELSE 0
double[n \in Nat] == IF n = 0 THEN 0 ELSE 2 + double[n - 1]
Inverses == [n \in 0..total |-> 6 \div n]

Store(wanted, value) == wanted /\ total' = value % 3

Init == queue = <<>> /\ table = [key \in 1..2 |-> 0] /\ total = 0

Put == \E item \in 1..3 : Len(queue) < 2 /\ queue' = Append(queue, item) /\ UNCHANGED <<table, total>>
Take == LET first == Head(queue)
            least == CHOOSE item \in {queue[index] : index \in DOMAIN queue} : TRUE
        IN /\ queue # <<>>
           /\ queue' = Tail(queue)
           /\ table' = [table EXCEPT ![first] = (@ + least) % 2]
           /\ total' = double[first] % 3
Peek == Store(Len(queue) = 2, queue[2]) /\ UNCHANGED <<queue, table>>
Next == Put \/ Take \/ Peek

Safe == /\ Or(queue # <<>>, Head(queue), 1) > 0
        /\ Nth(Len(queue), queue[Len(queue)]) <= 3
        /\ LET most == CHOOSE index \in DOMAIN queue : index = Len(queue) IN \A index \in DOMAIN queue : index <= most
        /\ total > 0 => Inverses[total] >= 3
        /\ DOMAIN table = 1..2
====
