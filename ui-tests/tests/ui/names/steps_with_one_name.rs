spec_runtime::spec! {
    pub mod example {
        process node {
            'send_all: skip;
        }
        action node_send_all {}
    }
}

fn main() {}
