---- MODULE Order ----
\* The first x' = e assigns, and later ones test. An unprimed variable has its old value throughout.
EXTENDS Integers
VARIABLES x, y, f

Sum == x + y
Bump(v) == v' = (v + 1) % 4

Init == \/ \E start \in 0..1 : x = start /\ y \in {start, 2} /\ f = <<x, y>>
        \/ y = 3 /\ x \in 0..3 /\ Sum > 4 /\ f = <<0, 0>>

Swap == x' = y /\ y' = x /\ UNCHANGED f
Lag == x' = (x + 1) % 4 /\ y' = Sum % 4 /\ f' = [f EXCEPT ![1] = Sum' % 3]
Twice == x' \in 0..3 /\ x' = (y + 2) % 4 /\ UNCHANGED <<y, f>>
OnlyIfSame == x' = (x * x) % 4 /\ UNCHANGED <<x, f>> /\ Bump(y)
Either == /\ x' = 0 \/ y' = 0
          /\ x' \in {0, 3} /\ y' \in {0, 1}
          /\ f' = [f EXCEPT ![1] = f[2], ![2] = f[1]]
Again == f' = [f EXCEPT ![2] = (@ + 1) % 3, ![2] = (@ * 2) % 3] /\ [Bump(x)]_x /\ (x' > 1 => y' = 1) /\ y' \in 0..1

Next == Swap \/ Lag \/ Twice \/ OnlyIfSame \/ Either \/ Again
Rises == [][x' # x \/ f'[1] >= f[1]]_<<x, f>>
====
