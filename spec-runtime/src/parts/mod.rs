//! What most specs of distributed systems need: networks, timers, a budget of faults, and the
//! arithmetic of quorums.
//!
//! All are ordinary values. They aren't in the prelude, so import them within the spec:
//!
//! ```
//! use spec_runtime::prelude::*;
//!
//! spec! {
//!     mod echo {
//!         use spec_runtime::parts::{Envelope, Network, NetworkKind};
//!
//!         const kind: NetworkKind = NetworkKind::UNORDERED;
//!         var net: Network<u8, bool> = Network::new(kind);
//!         var heard: u8 = 0;
//!
//!         process caller {
//!             'call: net.send(0, 1, true);
//!         }
//!         action hear(m: Envelope<u8, bool> in net.deliverable_to(1)) {
//!             net.receive(&m);
//!             heard += 1;
//!         }
//!
//!         invariant at_most_once: heard <= 1;
//!     }
//! }
//!
//! fn main() {
//!     echo::Spec::default().check().assert_ok();
//!     let kind = spec_runtime::parts::NetworkKind::UNORDERED.duplicating();
//!     echo::Spec { kind }.check().assert_violates("at_most_once");
//! }
//! ```

mod consensus;
mod faults;
mod network;
mod time;
pub(crate) mod traffic;

pub use consensus::{common_prefix, is_majority, is_prefix, majorities};
pub use faults::FaultBudget;
pub(crate) use network::is_message_field;
pub use network::{Deliverable, DeliveryOrder, Envelope, Network, NetworkKind};
pub use time::{Lapse, Time, Timer};
