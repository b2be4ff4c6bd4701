---- MODULE Mail ----
\* "Every message is eventually delivered", over a link that may go down again and again.
EXTENDS Naturals
CONSTANT Flaps
VARIABLES net, up
vars == <<net, up>>
Ms == 0..2
Init == net = {} /\ up = TRUE
Send(m) == m \notin net /\ net' = net \cup {m} /\ UNCHANGED up
Deliver(m) == m \in net /\ up /\ net' = net \ {m} /\ UNCHANGED up
Flap == Flaps /\ up' = ~up /\ UNCHANGED net
Next == (\E m \in Ms : Send(m) \/ Deliver(m)) \/ Flap
Base == Init /\ [][Next]_vars /\ WF_vars(Flap)
Whole == Base /\ WF_vars(\E m \in Ms : Deliver(m))
Each == Base /\ \A m \in Ms : WF_vars(Deliver(m))
Strong == Base /\ \A m \in Ms : SF_vars(Deliver(m))
delivered == \A m \in Ms : (m \in net) ~> (m \notin net)
answered == \A m \in Ms : ([]<><<Send(m)>>_vars) => ([]<><<Deliver(m)>>_vars)
some_settles == \E m \in Ms : <>[](m \notin net)
some_drains == \E m \in Ms : []<>(m \notin net)
quiet == <>[][~\E m \in Ms : Send(m)]_vars
====
