---- MODULE TLC ----

RECURSIVE Inserted(_, _, _)
LOCAL Inserted(sorted, item, Before(_, _)) ==
  IF sorted # <<>> /\ Before(item, sorted[Len(sorted)])
  THEN Append(Inserted(SubSeq(sorted, 1, Len(sorted) - 1), item, Before), sorted[Len(sorted)])
  ELSE Append(sorted, item)

RECURSIVE SortSeq(_, _)
SortSeq(items, Before(_, _)) ==
  IF items = <<>> THEN <<>>
  ELSE Inserted(SortSeq(SubSeq(items, 1, Len(items) - 1), Before), items[Len(items)], Before)

====
