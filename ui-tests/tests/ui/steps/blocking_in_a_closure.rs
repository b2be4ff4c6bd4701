spec_runtime::spec! {
    pub mod example {
        var xs: Seq<u8> = seq![];
        process p {
            'start: xs.iter().for_each(|x| { await *x > 0; });
            'next: xs.iter().for_each(|_| { goto 'start; });
        }
    }
}

fn main() {}
