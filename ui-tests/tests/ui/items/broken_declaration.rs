spec_runtime::spec! {
    pub mod example {
        var queue: Seq<u8 = seq![];
        var x: u8 = 1 +;
        fn size -> usize { queue.len() }
        process p {
            'start: queue.push(x);
            'next: await size() > 0;
        }
    }
}

fn main() {}
