spec_runtime::spec! {
    pub mod example {
        var open: Set<u8> = set![];
        process p(me: u8 in 0..2) {
            action put(n: u8 in 0..2) { open.insert(n); }
            'start: skip;
        }
        invariant early: taken!(p[0].start);
        property misspelt: eventually(taken!(p[0].pt));
        property whose: eventually(taken!(p.put(1)));
        property label: eventually(taken!(p[0].start(1)));
        property count: eventually(enabled!(p[0].put(1, 2)));
        property moving: exists!(n in open => eventually(n > 0));
        invariant two: choose!(a in open, b in open => a < b) > 0;
    }
}

fn main() {}
