---- MODULE Bags ----
LOCAL INSTANCE Functions

EmptyBag == [item \in {} |-> 1]
IsABag(bag) == \A item \in DOMAIN bag : bag[item] \in Nat \ {0}
BagToSet(bag) == DOMAIN bag
SetToBag(items) == [item \in items |-> 1]
BagIn(item, bag) == item \in DOMAIN bag
CopiesIn(item, bag) == IF item \in DOMAIN bag THEN bag[item] ELSE 0
BagCardinality(bag) == SumFunction(bag)

left (+) right == [item \in DOMAIN left \cup DOMAIN right |-> CopiesIn(item, left) + CopiesIn(item, right)]
left (-) right ==
  [item \in {kept \in DOMAIN left : left[kept] > CopiesIn(kept, right)} |-> left[item] - CopiesIn(item, right)]
left \sqsubseteq right == \A item \in DOMAIN left : left[item] <= CopiesIn(item, right)

RECURSIVE BagUnion(_)
BagUnion(bags) ==
  IF bags = {} THEN EmptyBag ELSE LET bag == CHOOSE first \in bags : TRUE IN bag (+) BagUnion(bags \ {bag})

BagOfAll(Map(_), bag) ==
  [result \in {Map(item) : item \in DOMAIN bag} |->
    SumFunctionOnSet(bag, {item \in DOMAIN bag : Map(item) = result})]

====
