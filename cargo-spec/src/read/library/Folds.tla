---- MODULE Folds ----

RECURSIVE MapThenFoldSet(_, _, _, _, _)
MapThenFoldSet(Combine(_, _), base, Map(_), Pick(_), items) ==
  IF items = {} THEN base
  ELSE LET item == Pick(items)
       IN Combine(Map(item), MapThenFoldSet(Combine, base, Map, Pick, items \ {item}))

====
