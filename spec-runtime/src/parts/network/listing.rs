//! A network as a value. Reports, JSON and serde all show it as one list of messages.

use std::fmt::{self, Debug, Display, Formatter};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;

use super::{Envelope, Inbox, Links, Network, NetworkKind};
use crate::value::Repr;
use crate::value::datum::Datum;
use crate::value::json::Read;
use crate::value::symmetry::{Outline, Renaming};
use crate::{Seq, Set, Value};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value, Serialize, Deserialize)]
struct Listing<N: Value, M: Value> {
    /// A gap is in the channel of the message before it.
    in_flight: Seq<Option<Envelope<N, M>>>,
    duplicates: Set<Envelope<N, M>>,
    cut: Set<(N, N)>,
    kind: NetworkKind,
}

/// Whether a field of the struct with this name holds a network's messages.
pub(crate) fn is_message_field(name: &str, field: &str) -> bool {
    name == "Network" && matches!(field, "in_flight" | "duplicates")
}

impl<N: Value, M: Value> Network<N, M> {
    fn listing(&self) -> Listing<N, M> {
        let inboxes = || self.0.inboxes.values();
        let places = inboxes().flat_map(Inbox::places);
        Listing {
            in_flight: places.map(Option::<&_>::cloned).collect(),
            duplicates: inboxes().flat_map(|it| it.duplicates.clone()).collect(),
            cut: self.0.cut.clone(),
            kind: self.0.kind,
        }
    }

    fn from_listing(listing: Listing<N, M>) -> Self {
        let mut network = Self::new(listing.kind);
        network.0.cut = listing.cut;
        let mut last = None;
        for place in listing.in_flight {
            match (place, &last) {
                (Some(message), _) => {
                    last = Some((message.from.clone(), message.to.clone()));
                    network.change_inbox(&message.to.clone(), |it, kind| it.add(kind, message));
                }
                (None, Some((from, to))) if listing.kind.window().is_some() => {
                    network.change_inbox(to, |it, kind| it.add_place(kind, from, None));
                }
                (None, _) => {}
            }
        }
        for message in listing.duplicates {
            network.change_inbox(&message.to.clone(), |it, _| it.duplicates.insert(message));
        }
        network
    }
}

#[diagnostic::do_not_recommend]
impl<N: Repr, M: Repr> Repr for Network<N, M> {
    fn has_plain_order(&self) -> bool {
        self.0.has_plain_order()
    }

    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        self.0.encode(out);
    }

    fn append_summary(&self, out: &mut Vec<u8>) {
        self.0.append_summary(out);
    }

    #[inline]
    fn decode(input: &mut &[u8]) -> Self {
        Self(Links::decode(input))
    }

    #[inline]
    fn decode_into(&mut self, input: &mut &[u8]) {
        self.0.decode_into(input);
    }

    #[inline]
    fn assign(&mut self, other: &Self) {
        self.0.assign(&other.0);
    }

    #[inline]
    fn differs(&self, other: &Self) -> bool {
        self.0.differs(&other.0)
    }

    fn datum(&self) -> Datum {
        let listing = self.listing();
        let bare = |place: &Option<Envelope<N, M>>| match place {
            Some(message) => message.datum(),
            None => place.datum(),
        };
        let mut fields = listing.datum().fields().to_vec();
        fields[0].1 = Datum::Seq(listing.in_flight.iter().map(bare).collect());
        Datum::Record("Network", fields)
    }

    fn from_json(json: &Json) -> Read<Self> {
        Listing::from_json(json).map(Self::from_listing)
    }

    fn rename(&mut self, renaming: &Renaming) {
        self.0.rename(renaming);
    }

    fn outline(&self, place: u64, outline: &mut Outline) -> u64 {
        self.0.outline(place, outline)
    }
}

impl<N: Value, M: Value> Debug for Network<N, M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.datum(), f)
    }
}

impl<N: Value + Serialize, M: Value + Serialize> Serialize for Network<N, M> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.listing().serialize(to)
    }
}

impl<'de, N: Value + Deserialize<'de>, M: Value + Deserialize<'de>> Deserialize<'de>
    for Network<N, M>
{
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Listing::deserialize(from).map(Self::from_listing)
    }
}
