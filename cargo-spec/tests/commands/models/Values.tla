---- MODULE Values ----
\* What TLC makes of numbers, functions and CHOOSE. Each invariant has the answers written out.
EXTENDS Integers, Sequences, FiniteSets, TLC
CONSTANTS Colours, Nothing
VARIABLES n, mixed

Fruit == {"pear", "apple", "fig"}
Pick(set) == CHOOSE item \in set : TRUE
Numbers == /\ <<n \div 2, n % 3, 7 \div (n + 5), n ^ 2, -n \div 2>> = <<-4, 2, -4, 49, 4>>
           /\ 10 - 3 - 2 = 5 /\ 2 * 3 % 4 = 2 /\ \h1F + \b11 = 34
Choices == /\ Pick(Fruit) = "pear" /\ Pick(Fruit \ {"pear"}) = "apple"
           /\ Pick({{1, 2}, {3}}) = {3} /\ Pick({<<1, 1>>, <<2>>}) = <<2>>
           /\ (CHOOSE set \in SUBSET (1..3) : Cardinality(set) = 2 /\ 3 \in set) = {1, 3}
           /\ Pick({[zeta |-> 1, alpha |-> 2], [zeta |-> 2, alpha |-> 1]}).zeta = 1
           /\ Pick({[size |-> 2, kind |-> "big"], [size |-> 1, kind |-> "small"], [kind |-> "pear", size |-> 0, zeta |-> 0]}).size = 1
           /\ Pick(Colours \cup {Nothing}) # Nothing /\ Pick({n, Nothing}) = Nothing
           /\ (CHOOSE map \in [1..2 -> 0..2] : map[1] + map[2] = 2) = <<0, 2>>
Functions == /\ [index \in 1..2 |-> index * n] = <<-7, -14>> /\ (1 :> "a" @@ 2 :> "b") = <<"a", "b">>
             /\ [key \in {"zeta"} |-> 1] = [zeta |-> 1] /\ [key \in {} |-> 1] = <<>> /\ <<n, 1>> # <<>>
             /\ DOMAIN [zeta |-> 1, alpha |-> 2] = {"alpha", "zeta"} /\ (0 :> 1 @@ 0 :> 2)[0] = 1
             /\ \A key \in {"zeta", "alpha"} : [[zeta |-> 1, alpha |-> 2] EXCEPT ![key] = 0][key] = 0
             /\ [a, b \in 1..2 |-> a - b][2, 1] = 1 /\ Len([index \in 1..3 |-> 0]) = 3
             /\ SubSeq(<<1, 2, 3>>, 2, 3) \o SubSeq(<<1>>, 5, 4) = <<2, 3>> /\ Tail(<<n, TRUE>>) = <<TRUE>>
             /\ SelectSeq(<<3, 1, 2>>, LAMBDA item : item > 1) = <<3, 2>>
             /\ SortSeq(<<3, 1, 2>>, LAMBDA a, b : a > b) = <<3, 2, 1>>
Members == /\ n \in Int \ Nat /\ <<1, 2>> \in Seq(Nat) /\ <<1, n>> \notin Seq(Nat)
           /\ <<1, 2>> \in [1..2 -> Nat] /\ <<1>> \notin [1..2 -> Nat] /\ (0 :> 1) \notin [1..1 -> Nat]
           /\ <<1, 2, 3>> \in Nat \X Nat \X Nat /\ <<<<1, 2>>, 3>> \in (Nat \X Nat) \X Nat
           /\ {1} \in SUBSET Nat /\ "fig" \in STRING /\ Nothing \notin Nat /\ 5 \in 0..2000000000
           /\ [zeta |-> 1] \notin [zeta : Nat, alpha : Nat] /\ n \in {odd \in Int : odd % 2 = 1}
           /\ mixed \in {Nothing} \cup Colours \cup [zeta : Nat]

Init == n = -7 /\ mixed = Nothing
Next == n' = n /\ \/ mixed = Nothing /\ mixed' \in Colours
                  \/ mixed \in Colours /\ mixed' = [zeta |-> 0]
                  \/ mixed \notin Colours \cup {Nothing} /\ mixed' = [mixed EXCEPT !.zeta = (@ + 1) % 3]
====
