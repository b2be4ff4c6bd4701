spec_runtime::spec! {
    pub mod example {
        process p {
            'work: goto 'done;
            'done: skip;
        }
        process q {
            'work: goto 'done;
        }
    }
}

fn main() {}
