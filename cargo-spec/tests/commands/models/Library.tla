---- MODULE Library ----
\* The operators of the standard and community modules, with their answers written out.
EXTENDS Integers, Sequences, FiniteSets, SequencesExt, FiniteSetsExt, Functions, Bags, BagsExt, Bitwise, Graphs, TLC
VARIABLE s

Digits(sofar, digit) == 10 * sofar + digit
Flipped(digit, sofar) == Digits(sofar, digit)
Folded == /\ FoldLeft(Digits, 0, s) = 312 /\ FoldRight(Flipped, s, 0) = 213 /\ FoldSeq(Flipped, 0, s) = 312
          /\ FoldSet(Flipped, 0, 1..3) = 123 /\ FoldFunction(Flipped, 0, s) = 312
          /\ SumSet(ToSet(s)) = 6 /\ Max(Range(s)) = 3 /\ Min(Range(s)) = 1 /\ Quantify(1..5, LAMBDA k : k > 3) = 2
Lists == /\ SetToSeq({3, 1}) = <<1, 3>> /\ Cardinality(SetToSeqs(1..3)) = 6 /\ Cardinality(BoundedSeq(1..2, 2)) = 7
         /\ Reverse(s) = <<2, 1, 3>> /\ Remove(s, 1) = <<3, 2>> /\ RemoveAt(s, 1) = <<1, 2>> /\ Last(Front(s)) = 1
         /\ InsertAt(s, 2, 9) = <<3, 9, 1, 2>> /\ ReplaceAt(s, 3, 9) = <<3, 1, 9>> /\ Contains(s, 2)
         /\ IsPrefix(<<3>>, s) /\ ~IsStrictPrefix(s, s) /\ IsSuffix(<<1, 2>>, s) /\ SelectInSeq(s, LAMBDA k : k < 3) = 2
         /\ LongestCommonPrefix({s, <<3, 1, 5>>}) = <<3, 1>> /\ FlattenSeq(<<s, <<4>>>>) = Append(s, 4)
         /\ SetToSortSeq(1..3, >) = <<3, 2, 1>> /\ AntiFunction(s) = <<2, 3, 1>> /\ IsInjective(s)
Counts == LET bag == BagAdd(SetToBag({1, 2}), 1)
          IN /\ CopiesIn(1, bag) = 2 /\ BagCardinality(bag (+) bag) = 6 /\ bag (-) bag = EmptyBag
             /\ BagToSet(BagRemove(bag, 2)) = {1} /\ SetToBag({1}) \sqsubseteq bag
Others == LET graph == [node |-> 1..3, edge |-> {<<2, 1>>, <<3, 2>>}]
          IN /\ <<12 & 10, 12 | 10, 12 ^^ 10, shiftR(12, 2)>> = <<8, 14, 6, 3>>
             /\ IsDag(graph) /\ IsTreeWithRoot(graph, 1) /\ AreConnectedIn(3, 1, graph) /\ ~IsStronglyConnected(graph)

Init == s = <<3, 1, 2>>
Next == UNCHANGED s
====
