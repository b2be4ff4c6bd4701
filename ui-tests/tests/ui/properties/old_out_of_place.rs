spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        invariant grows: x >= old!(x);
        transition rises: x >= old(x);
    }
}

fn main() {}
