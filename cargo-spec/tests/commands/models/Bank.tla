---- MODULE Bank ----
EXTENDS Integers, Sequences, TLC
CONSTANT Tellers

(* --algorithm Bank
variables balance = 2, locked = FALSE, seen = 0, notes = <<>>;

define
  \* An operator reads what the variables were when the step began.
  Before == balance
end define;

macro acquire(lock) begin
  await ~lock;
  lock := TRUE;
end macro;

macro twice(amount) begin
  balance := balance - 1;
  notes := <<amount>>;
end macro;

procedure withdraw(times)
variables owner = self;
begin
  Check:
    if times = 0 then
      return;
    elsif balance > 0 then
      twice(balance);
      seen := Before;
    end if;
  Again:
    assert owner = self;
    call withdraw(times - 1);
    return;
end procedure;

fair process teller \in Tellers
variables wanted \in 1..2, spare;
begin
  Enter:+ acquire(locked);
          call withdraw(wanted);
  Leave:  with first = Head(notes) do
            notes := <<>>;
            either spare := wanted || wanted := 0; or await seen = 2 /\ notes # <<>>; spare := first; end either;
          end with;
          locked := FALSE;
end process;

fair process auditor = 0
begin
  Idle:- while balance > 0 do skip; end while;
end process;
end algorithm *)
\* BEGIN TRANSLATION
\* END TRANSLATION

Lags == notes # <<>> => seen = notes[1] + 1
Served == <>(\A id \in Tellers : pc[id] = "Done")
====
