---- MODULE Unlabelled ----
\* The translator adds labels, and allows a semicolon before `else`.
EXTENDS Naturals, TLC
(* --algorithm Unlabelled {
  variables a \in 1..4, b = 6, steps = [big |-> 0, small |-> 0];
  {
    while (a # b) {
      if (a > b) a := a - b;
      else { b := b - a; steps.big := @ + 1 };
      steps.small := steps.small + 1;
    };
    a := 0;
    assert b < 3;
  }
} *)
\* BEGIN TRANSLATION
\* END TRANSLATION
====
