#![deny(dead_code, unused_must_use)]

spec_runtime::spec! {
    mod example {
        use spec_runtime::parts::Timer;

        var timer: Timer = Timer::deadline(0);
        macro used() { timer.start(1); }
        macro spare() { timer.stop(); }
        action wind { used(); }
        action tick { timer.elapse(1); }
    }
}

fn main() {}
