spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        macro is_idle() -> bool { !enabled!(b) }
        action a { await is_idle(); x = 1; }
        action b { await enabled!(a); }
        fn f() -> bool { enabled!(a) }
    }
}

fn main() {}
