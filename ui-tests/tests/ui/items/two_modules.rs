spec_runtime::spec! {
    mod first {}
    mod second {}
}

fn main() {}
