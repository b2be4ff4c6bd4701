spec_runtime::spec! {
    pub mod example {
        action idle {};
    }
}

fn main() {}
