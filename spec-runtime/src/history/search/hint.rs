//! What a built-in object tells the searches that are made for it.

use super::{Role, TextRole};

/// An operation, as a specialised search sees it.
pub enum Hint<'a> {
    /// The object is a FIFO queue.
    Fifo(Role),
    /// The object holds strings. A read's text is given without the initial string.
    Text(TextRole<'a>),
}

impl<'a> Hint<'a> {
    pub(super) fn fifo(self) -> Option<Role> {
        match self {
            Self::Fifo(role) => Some(role),
            Self::Text(_) => None,
        }
    }

    pub(super) fn text(self) -> Option<TextRole<'a>> {
        match self {
            Self::Text(role) => Some(role),
            Self::Fifo(_) => None,
        }
    }
}
