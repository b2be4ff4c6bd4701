spec_runtime::spec! {
    pub mod example {
        var queue: Seq<u8> = seq![];
        process worker(me: u8 in 0..2) {
            var busy: bool = false;
            'start: queue.enqueue(busy);
        }
        invariant idle: !worker[0].bsy;
        invariant early: worker[0].pc != WorkerPc::Strat;
    }
}

fn main() {}
