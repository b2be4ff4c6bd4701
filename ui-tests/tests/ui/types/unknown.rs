spec_runtime::spec! {
    pub mod example {
        var phase: Phaes = 0;
        action next { phase = 1; }
    }
}

fn main() {}
