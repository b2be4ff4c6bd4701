---- MODULE Relation ----

IsReflexive(related, items) == \A item \in items : related[item, item]
IsIrreflexive(related, items) == ~\E item \in items : related[item, item]
IsSymmetric(related, items) == \A one, other \in items : related[one, other] = related[other, one]
IsAsymmetric(related, items) == ~\E one, other \in items : related[one, other] /\ related[other, one]
IsAntiSymmetric(related, items) ==
  ~\E one, other \in items : one # other /\ related[one, other] /\ related[other, one]
IsTransitive(related, items) ==
  \A from, via, to \in items : related[from, via] /\ related[via, to] => related[from, to]

RECURSIVE Reached(_, _, _)
LOCAL Reached(related, items, known) ==
  LET more == {to \in items \ known : \E from \in known : related[from, to]}
  IN IF more = {} THEN known ELSE Reached(related, items, known \cup more)

TransitiveClosure(related, items) ==
  [from, to \in items |-> to \in Reached(related, items, {next \in items : related[from, next]})]
ReflexiveTransitiveClosure(related, items) == [from, to \in items |-> to \in Reached(related, items, {from})]
IsConnected(related, items) == \A from \in items : Reached(related, items, {from}) = items

====
