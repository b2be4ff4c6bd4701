---- MODULE Lease ----
(***************************************************************************)
(* Clients ask a server for a lease, and give it back.                     *)
(***************************************************************************)
EXTENDS Naturals, FiniteSets, TLC

CONSTANTS Clients, Nobody

VARIABLES owner,    \* The client that has the lease.
          net,      \* The messages in flight.
          phase
vars == <<owner, net, phase>>

Messages == [type : {"ask", "return"}, from : Clients] \cup [type : {"grant"}, to : Clients, epoch : Nat]

TypeOK == /\ owner \in Clients \cup {Nobody}
          /\ net \subseteq Messages
          /\ phase \in [Clients -> {"idle", "waiting", "holding"}]

Init == owner = Nobody /\ net = {} /\ phase = [client \in Clients |-> "idle"]

IsFree == owner = Nobody
Moves(client, from, to) == phase[client] = from /\ phase' = [phase EXCEPT ![client] = to]

Ask(client) == Moves(client, "idle", "waiting") /\ net' = net \cup {[type |-> "ask", from |-> client]} /\ UNCHANGED owner

\* The server grants the lease only while it is free.
Grant(message) ==
  /\ message \in net /\ message.type = "ask" /\ IsFree
  /\ owner' = message.from
  /\ net' = (net \ {message}) \cup {[type |-> "grant", to |-> message.from, epoch |-> 0]}
  /\ UNCHANGED phase

Hold(message) ==
  message.type = "grant" /\ Moves(message.to, "waiting", "holding") /\ net' = net \ {message} /\ UNCHANGED owner
Leave(client) ==
  Moves(client, "holding", "idle") /\ net' = net \cup {[type |-> "return", from |-> client]} /\ UNCHANGED owner
Free(message) == message.type = "return" /\ owner' = Nobody /\ net' = net \ {message} /\ UNCHANGED phase

Next == \/ \E client \in Clients : Ask(client) \/ Leave(client)
        \/ \E message \in net : Grant(message) \/ Hold(message) \/ Free(message)

Spec == Init /\ [][Next]_vars
Progress == \A client \in Clients : WF_vars(Leave(client)) /\ WF_vars(\E message \in net : Hold(message) \/ Free(message))
WeakSpec == Spec /\ Progress /\ \A message \in [type : {"ask"}, from : Clients] : WF_vars(Grant(message))
StrongSpec == Spec /\ Progress /\ \A message \in [type : {"ask"}, from : Clients] : SF_vars(Grant(message))

Served == \A client \in Clients : phase[client] = "waiting" ~> phase[client] = "holding"
NeverStuck == ENABLED Next
Abstract == INSTANCE Register WITH Owners <- Clients, holders <- {client \in Clients : phase[client] = "holding"}
Refines == Abstract!Spec
RefinesFairly == Abstract!LiveSpec

Always == TRUE
Alike == Permutations(Clients)
Sizes == <<owner = Nobody, Cardinality(net), phase>>
====
