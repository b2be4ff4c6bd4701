---- MODULE Columns ----
\* The tab puts its bullet in the inner list. Text from here must stay text: */ "); ```
EXTENDS Naturals, TLC
VARIABLES type, Self
Init == type = "}\"{" /\ Self = 0
Next ==
/\ type' \in {"}\"{", "", "+", "fn"}
/\ Assert(type # "\n", "{type} \" }")
/\ \/ Self' = 0
   \/   /\ Self < 3
	/\ Self' = Self + 1
====
