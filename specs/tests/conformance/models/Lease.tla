---- MODULE Lease ----
\* The model of specs::lease. A timer is the time that it has left, or Off.
EXTENDS Integers, FiniteSets
CONSTANTS N, Rounds, Duration, Patience, FromReceipt, RenewOnDuplicate
VARIABLES net, holder, granted, expiry, phase, round, lease, retry
server == <<holder, granted, expiry>>
client == <<phase, round, lease, retry>>
vars == <<net, server, client>>
C == 1..N
Off == -1
Init == /\ net = {} /\ holder = 0 /\ granted = [c \in C |-> 0] /\ expiry = Off
        /\ phase = [c \in C |-> "idle"] /\ round = [c \in C |-> 0]
        /\ lease = [c \in C |-> Off] /\ retry = [c \in C |-> Off]
Request(c, r) ==
    LET duplicate == holder = c /\ r = granted[c]
        new == r > granted[c] /\ holder \in {0, c}
    IN /\ <<"request", c, r>> \in net /\ UNCHANGED client
       /\ IF new \/ (duplicate /\ RenewOnDuplicate)
          THEN holder' = c /\ granted' = [granted EXCEPT ![c] = r] /\ expiry' = Duration
          ELSE UNCHANGED server
       /\ net' = IF new \/ duplicate THEN net \cup {<<"grant", c, r>>} ELSE net
Expire == expiry = 0 /\ expiry' = Off /\ holder' = 0 /\ UNCHANGED <<net, granted, client>>
Ask(c) == /\ phase[c] = "idle" /\ round[c] < Rounds /\ phase' = [phase EXCEPT ![c] = "waiting"]
          /\ round' = [round EXCEPT ![c] = @ + 1] /\ lease' = [lease EXCEPT ![c] = Duration]
          /\ retry' = [retry EXCEPT ![c] = Patience]
          /\ net' = net \cup {<<"request", c, round[c] + 1>>} /\ UNCHANGED server
AskAgain(c) == /\ retry[c] = 0 /\ retry' = [retry EXCEPT ![c] = Patience]
               /\ net' = net \cup {<<"request", c, round[c]>>} /\ UNCHANGED <<server, phase, round, lease>>
Grant(c) == /\ <<"grant", c, round[c]>> \in net /\ phase[c] = "waiting"
            /\ phase' = [phase EXCEPT ![c] = "holding"] /\ retry' = [retry EXCEPT ![c] = Off]
            /\ lease' = IF FromReceipt THEN [lease EXCEPT ![c] = Duration] ELSE lease
            /\ UNCHANGED <<net, server, round>>
LetGo(c) == /\ lease[c] = 0 /\ phase' = [phase EXCEPT ![c] = "idle"] /\ lease' = [lease EXCEPT ![c] = Off]
            /\ retry' = [retry EXCEPT ![c] = Off] /\ UNCHANGED <<net, server, round>>
Lose == \E m \in net : net' = net \ {m} /\ UNCHANGED <<server, client>>
Down(t) == IF t > 0 THEN t - 1 ELSE t
Tick == /\ expiry # 0 /\ \A c \in C : lease[c] # 0
        /\ expiry' = Down(expiry) /\ lease' = [c \in C |-> Down(lease[c])]
        /\ retry' = [c \in C |-> Down(retry[c])] /\ UNCHANGED <<net, holder, granted, phase, round>>
Next == \/ Expire \/ Lose \/ Tick
        \/ \E c \in C : Ask(c) \/ AskAgain(c) \/ Grant(c) \/ LetGo(c) \/ \E r \in 1..Rounds : Request(c, r)
Spec == Init /\ [][Next]_vars /\ WF_vars(Expire) /\ WF_vars(Tick) /\ \A c \in C : WF_vars(LetGo(c))
exclusive == Cardinality({c \in C : phase[c] = "holding" /\ lease[c] > 0}) <= 1
every_lease_ends == []<>(holder = 0)
====
