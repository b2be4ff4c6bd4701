spec_runtime::spec! {
    pub mod example {
        const n: u8 = "two";
        var ready: bool = 0;
        invariant waits: !ready;
    }
}

fn main() {}
