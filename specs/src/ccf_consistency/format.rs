//! The lines of a log.

use serde::Deserialize;

use super::{Seqno, Tx, TxId, View};

/// Leaves room to count on from any logged view or sequence number.
const MAX_NUMBER: u64 = i64::MAX as u64;

/// One line of a log of CCF's clients, for [`validate`](super::validate).
///
/// ```json
/// {"action":"RwTxResponseAction","type":"RwTxResponse","tx":7,"tx_id":[2,15]}
/// ```
///
/// | `action`, less `Action` | `type` | Other fields |
/// |---|---|---|
/// | `RwTxRequest`, `RoTxRequest` | the same | `tx` |
/// | `RwTxExecute`, `RwTxResponse`, `RoTxResponse` | the same | `tx`, `tx_id` |
/// | `StatusCommittedResponse`, `StatusInvalidResponse` | `TxStatusReceived` | `tx_id`, `status`, and perhaps `last_committed` |
///
/// `tx_id` is a view and a sequence number, and `status` is `CommittedStatus` or `InvalidStatus`.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Fields")]
pub struct Line {
    pub(super) act: Act,
    pub(super) kind: Kind,
    pub(super) status: Option<Status>,
}

impl std::fmt::Debug for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.act.fmt(f)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Act {
    RequestWrite { tx: Tx },
    Execute { tx: Tx, id: TxId },
    AnswerWrite { tx: Tx, id: TxId },
    RequestRead { tx: Tx },
    AnswerRead { tx: Tx, id: TxId },
    Committed { id: TxId, last_committed: Seqno },
    Invalid { id: TxId, last_committed: Seqno },
}

/// The field `type`, which repeats some of `action`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(super) enum Kind {
    RwTxRequest,
    RwTxExecute,
    RwTxResponse,
    RoTxRequest,
    RoTxResponse,
    TxStatusReceived,
}

/// The field `status`, which repeats the rest.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(super) enum Status {
    #[serde(rename = "CommittedStatus")]
    Committed,
    #[serde(rename = "InvalidStatus")]
    Invalid,
}

impl Act {
    /// The `type` and `status` that go with it.
    pub(super) fn labels(self) -> (Kind, Option<Status>) {
        match self {
            Self::RequestWrite { .. } => (Kind::RwTxRequest, None),
            Self::Execute { .. } => (Kind::RwTxExecute, None),
            Self::AnswerWrite { .. } => (Kind::RwTxResponse, None),
            Self::RequestRead { .. } => (Kind::RoTxRequest, None),
            Self::AnswerRead { .. } => (Kind::RoTxResponse, None),
            Self::Committed { .. } => (Kind::TxStatusReceived, Some(Status::Committed)),
            Self::Invalid { .. } => (Kind::TxStatusReceived, Some(Status::Invalid)),
        }
    }

    /// Where a branch must have ended for this to happen, if it tells.
    pub(super) fn branch_end(self) -> Option<TxId> {
        match self {
            Self::Execute { id, .. } => Some(TxId {
                seqno: id.seqno.saturating_sub(1),
                ..id
            }),
            Self::AnswerRead { id, .. } => Some(id),
            _ => None,
        }
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an event, as a JSON object")]
struct Fields {
    action: Action,
    r#type: Kind,
    tx: Option<Tx>,
    tx_id: Option<(View, Seqno)>,
    status: Option<Status>,
    #[serde(default)]
    last_committed: Seqno,
}

#[derive(Deserialize)]
enum Action {
    #[serde(rename = "RwTxRequestAction")]
    RequestWrite,
    #[serde(rename = "RwTxExecuteAction")]
    Execute,
    #[serde(rename = "RwTxResponseAction")]
    AnswerWrite,
    #[serde(rename = "RoTxRequestAction")]
    RequestRead,
    #[serde(rename = "RoTxResponseAction")]
    AnswerRead,
    #[serde(rename = "StatusCommittedResponseAction")]
    Committed,
    #[serde(rename = "StatusInvalidResponseAction")]
    Invalid,
}

impl TryFrom<Fields> for Line {
    type Error = &'static str;

    fn try_from(fields: Fields) -> Result<Self, Self::Error> {
        let tx = fields.tx.ok_or("missing field `tx`");
        let id = match fields.tx_id {
            None => Err("missing field `tx_id`"),
            Some((view, seqno)) if view.max(seqno) > MAX_NUMBER => {
                Err("the numbers in `tx_id` must be below 2^63")
            }
            Some((view, seqno)) => Ok(TxId { view, seqno }),
        };
        let last_committed = fields.last_committed;
        let act = match fields.action {
            Action::RequestWrite => Act::RequestWrite { tx: tx? },
            Action::Execute => Act::Execute { tx: tx?, id: id? },
            Action::AnswerWrite => Act::AnswerWrite { tx: tx?, id: id? },
            Action::RequestRead => Act::RequestRead { tx: tx? },
            Action::AnswerRead => Act::AnswerRead { tx: tx?, id: id? },
            Action::Committed => Act::Committed {
                id: id?,
                last_committed,
            },
            Action::Invalid => Act::Invalid {
                id: id?,
                last_committed,
            },
        };
        Ok(Self {
            act,
            kind: fields.r#type,
            status: fields.status,
        })
    }
}
