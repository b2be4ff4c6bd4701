spec_runtime::spec! {
    pub mod example {
        process node {
            var up: bool = true;
            action fail { crash; }
            action fail_and_go_on { fail(); up = false; }
        }
    }
}

fn main() {}
