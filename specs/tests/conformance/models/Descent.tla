---- MODULE Descent ----
\* Properties that read the call stack. Translate it with pcal.trans first.
EXTENDS Naturals, Sequences
CONSTANT Deepest
(* --algorithm Descent
variables total = 0;
procedure down(k = 0) begin
  test: if k > 0 then call down(k - 1); end if;
  add: total := total + k; return;
end procedure;
process worker \in 1..2 begin
  start: call down(self);
  finish: skip;
end process;
end algorithm *)
shallow == \A w \in 1..2 : Len(stack[w]) <= Deepest
counts_down == \A w \in 1..2 : stack[w] # <<>> => k[w] + Len(stack[w]) = w + 1
====
