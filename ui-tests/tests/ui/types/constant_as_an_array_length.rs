spec_runtime::spec! {
    pub mod example {
        const n: usize = 2;
        var flags: [bool; n] = [false; n];
        action raise { flags[0] = true; }
    }
}

fn main() {}
