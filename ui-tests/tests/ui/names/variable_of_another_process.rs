spec_runtime::spec! {
    pub mod example {
        process worker(me: u8 in 0..2) {
            var busy: bool = false;
            'start: busy = true;
        }
        invariant idle: !busy;
        invariant waiting: pc == WorkerPc::Start;
    }
}

fn main() {}
