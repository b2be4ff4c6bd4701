spec_runtime::spec! {
    pub mod example {
        var count: u8 = 0;
        process p {
            'start: cuont = 1;
            'next: await conut > 0;
        }
    }
}

fn main() {}
