---- MODULE BagsExt ----
LOCAL INSTANCE Bags

BagAdd(bag, item) == (item :> (CopiesIn(item, bag) + 1)) @@ bag
BagRemoveAll(bag, item) == [other \in DOMAIN bag \ {item} |-> bag[other]]
BagRemove(bag, item) == IF CopiesIn(item, bag) > 1 THEN [bag EXCEPT ![item] = @ - 1] ELSE BagRemoveAll(bag, item)

====
