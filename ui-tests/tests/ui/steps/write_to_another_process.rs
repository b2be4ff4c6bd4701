spec_runtime::spec! {
    pub mod example {
        process worker(me: u8 in 0..2) {
            var busy: bool = false;
            'start: worker[1 - me].busy = true;
        }
    }
}

fn main() {}
