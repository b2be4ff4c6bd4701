mod plain {}

spec_runtime::spec! {
    pub mod example {
        extends plain;
    }
}

spec_runtime::spec! {
    pub mod listed {
        extends one, two;
    }
}

spec_runtime::spec! {
    pub mod generic<M> {}
}

fn main() {}
