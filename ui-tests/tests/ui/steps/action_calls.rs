spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        action set(to: u8 in 0..2) { x = to; }
        action few { set(); }
        action again { again(); }
        action ping { pong(); }
        action pong { ping(); }
        action mistyped { set(true); }
        action foreign { restart(); }
        action drain { p.y = 0; }
        invariant asked: set(1);
        process p {
            var y: u8 = 0;
            action restart { goto 'start; }
            'start: restart();
            drain();
        }
    }
}

fn main() {}
