spec_runtime::spec! {
    pub mod example {
        enum State { Idle, Busy }
        struct WorkerPc;
        var state: State = State::Idle;
        process worker {
            var pc: u8 = 0;
            'start: state = State::Busy;
        }
        invariant deadlock: true;
    }
}

fn main() {}
