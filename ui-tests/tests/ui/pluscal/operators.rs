spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        invariant a: x # 1;
        invariant b: x /= 1;
        invariant c: ~(x == 1);
        invariant d: x == 1 || TRUE;
        invariant e: x in 0..3;
        property f: <>(x == 1);
        property g: [](x == 1);
        property h: x == 0 ~> x == 1;
    }
}

fn main() {}
