---- MODULE Desk ----
\* Actions that call actions, ENABLED in a step, and fairness for each argument.
EXTENDS Naturals
CONSTANTS N, Picky
VARIABLES open, first, second
vars == <<open, first, second>>
Clients == 0..(N - 1)
Init == open = [c \in Clients |-> FALSE] /\ first \in Clients /\ second \in Clients /\ first # second
MayServe(c) == ~(Picky /\ c = 2)
Served(f, c) == [f EXCEPT ![c] = ~@]
Serve(c) == MayServe(c) /\ open' = Served(open, c) /\ UNCHANGED <<first, second>>
ServeBoth == /\ MayServe(first) /\ MayServe(second)
             /\ open' = Served(Served(open, first), second) /\ UNCHANGED <<first, second>>
Rest == ~ENABLED Serve(first) /\ UNCHANGED vars
Next == (\E c \in Clients : Serve(c)) \/ ServeBoth \/ Rest
Each == Init /\ [][Next]_vars /\ \A c \in Clients : WF_vars(Serve(c))
Whole == Init /\ [][Next]_vars /\ WF_vars(\E c \in Clients : Serve(c))
served == \A c \in Clients : []<><<Serve(c)>>_vars
one_recurs == \E c \in Clients : []<>open[c]
never_third == ~open[2]
====
