spec_runtime::spec! {
    pub mod example {
        const n: u8 = 2;
        var count = 0;
        var ratio: f32 = 0.5;
        process thread(me: u8 in 0..n) {
            var seen: u8 = 0;
            'read: seen := count;
            'write: n = seen + 1;
            'check: if seen { goto 'reed; }
        }
        invariant small: count = 2;
    }
}

fn main() {}
