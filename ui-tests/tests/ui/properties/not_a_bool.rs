spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        assume 1;
        invariant a: x;
        invariant b: forall!(i in 0..x => i);
        property c: eventually(x);
        action wait { await x; }
    }
}

fn main() {}
