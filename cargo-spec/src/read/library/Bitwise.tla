---- MODULE Bitwise ----

RECURSIVE SharedBits(_, _)
LOCAL SharedBits(left, right) ==
  IF Assert(left >= 0 /\ right >= 0, "a bitwise operator needs natural numbers") /\ (left = 0 \/ right = 0) THEN 0
  ELSE 2 * SharedBits(left \div 2, right \div 2) + (left % 2) * (right % 2)

left & right == SharedBits(left, right)
left | right == (left + right) - SharedBits(left, right)
left ^^ right == (left + right) - 2 * SharedBits(left, right)
shiftR(number, places) == number \div (2 ^ places)

====
