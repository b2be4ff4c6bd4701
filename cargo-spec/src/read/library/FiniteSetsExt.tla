---- MODULE FiniteSetsExt ----
EXTENDS Functions

RECURSIVE FoldSet(_, _, _)
FoldSet(Combine(_, _), sofar, items) ==
  IF items = {} THEN sofar
  ELSE LET item == CHOOSE first \in items : TRUE
       IN FoldSet(Combine, Combine(item, sofar), items \ {item})
ReduceSet(Combine(_, _), items, base) == FoldSet(Combine, base, items)
SumSet(numbers) == FoldSet(+, 0, numbers)
ProductSet(numbers) == FoldSet(LAMBDA number, product : number * product, 1, numbers)
MapThenSumSet(Map(_), items) == FoldSet(LAMBDA item, sum : Map(item) + sum, 0, items)

FlattenSet(sets) == UNION sets
SymDiff(left, right) == (left \cup right) \ (left \cap right)
Quantify(items, Counts(_)) == Cardinality({item \in items : Counts(item)})
kSubset(size, items) == {subset \in SUBSET items : Cardinality(subset) = size}
Max(numbers) == CHOOSE most \in numbers : ~\E other \in numbers : other > most
Min(numbers) == CHOOSE least \in numbers : ~\E other \in numbers : other < least
ChooseUnique(items, Fits(_)) == CHOOSE item \in items : {other \in items : Fits(other)} = {item}

====
