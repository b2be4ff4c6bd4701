use spec_runtime::prelude::*;

spec! {
    pub mod example {}
}

fn main() {
    let _ = example::Spec {}.checker().only([]);
}
