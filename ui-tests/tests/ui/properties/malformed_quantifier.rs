spec_runtime::spec! {
    pub mod example {
        var xs: Set<u8> = set![];
        invariant a: forall!(x in xs: x > 0);
        invariant b: exists!(x in xs, x > 0);
        invariant c: forall(x in xs => x > 0);
        invariant d: xs.is_empty() => true;
    }
}

fn main() {}
