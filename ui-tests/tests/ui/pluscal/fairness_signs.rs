spec_runtime::spec! {
    pub mod example {
        #[fair]
        process p {
            'one:+ skip;
            'two:- skip;
        }
    }
}

fn main() {}
