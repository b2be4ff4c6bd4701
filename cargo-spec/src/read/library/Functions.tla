---- MODULE Functions ----
EXTENDS Folds

Restrict(function, keys) == [key \in keys |-> function[key]]
RestrictDomain(function, Keep(_)) == Restrict(function, {key \in DOMAIN function : Keep(key)})
RestrictValues(function, Keep(_)) == Restrict(function, {key \in DOMAIN function : Keep(function[key])})
IsRestriction(part, whole) == \A key \in DOMAIN part : key \in DOMAIN whole /\ part[key] = whole[key]
Range(function) == {function[key] : key \in DOMAIN function}
Pointwise(left, right, Combine(_, _)) == [key \in DOMAIN left |-> Combine(left[key], right[key])]

Inverse(function, keys, results) ==
  [result \in results |-> CHOOSE key \in keys : function[key] = result \/ result \notin Range(function)]
AntiFunction(function) == Inverse(function, DOMAIN function, Range(function))

IsInjective(function) == Cardinality(Range(function)) = Cardinality(DOMAIN function)
Injection(keys, results) == {function \in [keys -> results] : IsInjective(function)}
Surjection(keys, results) == {function \in [keys -> results] : Range(function) = results}
Bijection(keys, results) == {function \in Surjection(keys, results) : IsInjective(function)}

RECURSIVE FoldFunctionOnSet(_, _, _, _)
FoldFunctionOnSet(Combine(_, _), sofar, function, keys) ==
  IF keys = {} THEN sofar
  ELSE LET key == CHOOSE first \in keys : TRUE
       IN FoldFunctionOnSet(Combine, Combine(function[key], sofar), function, keys \ {key})
FoldFunction(Combine(_, _), base, function) == FoldFunctionOnSet(Combine, base, function, DOMAIN function)
SumFunctionOnSet(function, keys) == FoldFunctionOnSet(+, 0, function, keys)
SumFunction(function) == FoldFunction(+, 0, function)

====
