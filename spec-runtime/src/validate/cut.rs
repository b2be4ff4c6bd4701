//! How far a behaviour has got in a log.

use std::rc::Rc;

use crate::log::Causality;

/// Which events have been explained.
#[derive(Clone)]
pub(super) struct Cut {
    /// The first event that hasn't been explained.
    pub(super) first: usize,
    /// Each node's first unexplained event, if events may be taken out of order.
    pub(super) heads: Option<Rc<[usize]>>,
}

impl Cut {
    /// The cut before any event. Without a `causality`, events keep the log's order.
    pub(super) fn start(causality: Option<&Causality>) -> Self {
        Self {
            first: 0,
            heads: causality.map(|causality| causality.first_heads().into()),
        }
    }

    /// This cut with one more event, which must be ready.
    pub(super) fn after(&self, event: usize, causality: Option<&Causality>) -> Self {
        let (Some(causality), Some(heads)) = (causality, &self.heads) else {
            return Self {
                first: event + 1,
                heads: None,
            };
        };
        let heads: Rc<[usize]> = causality.heads_after(heads, event).collect();
        Self {
            first: heads.iter().copied().fold(usize::MAX, usize::min),
            heads: Some(heads),
        }
    }

    /// A key that identifies this cut within its search.
    pub(super) fn key(&self) -> &[usize] {
        self.heads
            .as_deref()
            .unwrap_or(std::slice::from_ref(&self.first))
    }
}
