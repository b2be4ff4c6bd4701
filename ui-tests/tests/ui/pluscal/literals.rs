spec_runtime::spec! {
    pub mod example {
        var queue: Seq<u8> = <<>>;
        var ids: Set<u8> = {1, 2};
        var none: Set<u8> = {};
    }
}

fn main() {}
