---- MODULE Cosmos ----
\* swscrw, bounded. Needs Microsoft's swscrw.tla beside it.
EXTENDS swscrw
CONSTANT MaxOp
Bounded == op[1] <= MaxOp
====
