---- MODULE SequencesExt ----
EXTENDS FiniteSetsExt, Bags, TLC

ToSet(items) == Range(items)

RECURSIVE SetToSeq(_)
SetToSeq(items) ==
  IF items = {} THEN <<>>
  ELSE LET item == CHOOSE first \in items : TRUE IN <<item>> \o SetToSeq(items \ {item})

RECURSIVE SetToSeqs(_)
SetToSeqs(items) ==
  IF items = {} THEN {<<>>}
  ELSE UNION {{Append(front, item) : front \in SetToSeqs(items \ {item})} : item \in items}

SetToSortSeq(items, Before(_, _)) == SortSeq(SetToSeq(items), Before)
TupleOf(items, length) == [1..length -> items]
SeqOf(items, longest) == UNION {TupleOf(items, length) : length \in 0..longest}
BoundedSeq(items, longest) == SeqOf(items, longest)

Contains(items, item) == item \in Range(items)
Reverse(items) == [index \in DOMAIN items |-> items[Len(items) + 1 - index]]
Remove(items, unwanted) == SelectSeq(items, LAMBDA item : item # unwanted)
ReplaceAll(items, from, to) == [index \in DOMAIN items |-> IF items[index] = from THEN to ELSE items[index]]

SelectInSeq(items, Fits(_)) ==
  LET found == {index \in DOMAIN items : Fits(items[index])} IN IF found = {} THEN 0 ELSE Min(found)
SelectLastInSeq(items, Fits(_)) == Max({0} \cup {index \in DOMAIN items : Fits(items[index])})

LOCAL Take(items, count) == SubSeq(items, 1, count)
LOCAL Skip(items, count) == SubSeq(items, count + 1, Len(items))
InsertAt(items, index, item) == Append(Take(items, index - 1), item) \o Skip(items, index - 1)
ReplaceAt(items, index, item) == [items EXCEPT ![index] = item]
RemoveAt(items, index) == Take(items, index - 1) \o Skip(items, index)
RemoveFirstMatch(items, Fits(_)) ==
  LET index == SelectInSeq(items, Fits) IN IF index = 0 THEN items ELSE RemoveAt(items, index)
RemoveFirst(items, unwanted) == RemoveFirstMatch(items, LAMBDA item : item = unwanted)

Cons(item, items) == <<item>> \o items
Snoc(item, items) == Append(items, item)
Front(items) == Take(items, Len(items) - 1)
Last(items) == items[Len(items)]

IsPrefix(part, whole) == Len(part) <= Len(whole) /\ part = Take(whole, Len(part))
IsStrictPrefix(part, whole) == Len(part) < Len(whole) /\ IsPrefix(part, whole)
IsSuffix(part, whole) == Len(part) <= Len(whole) /\ part = Skip(whole, Len(whole) - Len(part))
IsStrictSuffix(part, whole) == Len(part) < Len(whole) /\ IsSuffix(part, whole)
Prefixes(items) == {Take(items, count) : count \in 0..Len(items)}
Suffixes(items) == {Skip(items, count) : count \in 0..Len(items)}
CommonPrefixes(all) ==
  {part \in UNION {Prefixes(one) : one \in all} : \A whole \in all : IsPrefix(part, whole)}
LongestCommonPrefix(all) ==
  LET common == CommonPrefixes(all) IN CHOOSE part \in common : Len(part) + 1 = Cardinality(common)

RECURSIVE FoldLeft(_, _, _), FoldRight(_, _, _)
FoldLeft(Combine(_, _), sofar, items) ==
  IF items = <<>> THEN sofar ELSE FoldLeft(Combine, Combine(sofar, Head(items)), Tail(items))
FoldRight(Combine(_, _), items, sofar) ==
  IF items = <<>> THEN sofar ELSE FoldRight(Combine, Front(items), Combine(Last(items), sofar))
FoldSeq(Combine(_, _), base, items) == FoldFunction(Combine, base, items)
FlattenSeq(parts) == FoldLeft(\o, <<>>, parts)
Zip(left, right) == [index \in 1..Min({Len(left), Len(right)}) |-> <<left[index], right[index]>>]

====
