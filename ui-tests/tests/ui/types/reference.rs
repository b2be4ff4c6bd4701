spec_runtime::spec! {
    pub mod example {
        var name: &str = "idle";
    }
}

fn main() {}
