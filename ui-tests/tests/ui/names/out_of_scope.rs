spec_runtime::spec! {
    pub mod example {
        const score: fn(u8) -> u8 = |x| x;
        var total: u8 = 0;
        macro bump() { total += me; }
        procedure add(amount: u8) { 'add: total += amount; }
        process p(me: u8 in 0..2) {
            var x: u8 = 0;
            'start: self.x = self.x + 1;
            bump();
            call add(1);
        }
        invariant small: amount < 3;
        invariant shallow: q.calls.is_empty();
        process q { 'idle: skip; }
    }
}

fn main() {}
