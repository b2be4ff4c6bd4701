//! Writes clients' logs.

use serde_json::{Value, json};
use spec_runtime::{Log, LogError, LogReport};
use specs::ccf_consistency::{Tx, TxId, validate};

#[derive(Clone, Copy, Debug)]
pub enum Event {
    Write(Tx),
    Execute(Tx, TxId),
    Answer(Tx, TxId),
    Read(Tx),
    Saw(Tx, TxId),
    Committed(TxId),
    Invalid(TxId),
}

pub fn id(view: u64, seqno: u64) -> TxId {
    TxId { view, seqno }
}

/// A write, from its request to its answer.
pub fn wrote(tx: Tx, id: TxId) -> [Event; 3] {
    [
        Event::Write(tx),
        Event::Execute(tx, id),
        Event::Answer(tx, id),
    ]
}

impl Event {
    pub fn json(self) -> Value {
        let request = |kind, tx| json!({"action": format!("{kind}Action"), "type": kind, "tx": tx});
        let with_id = |mut line: Value, id: TxId| {
            line["tx_id"] = json!([id.view, id.seqno]);
            line
        };
        let status = |word| {
            json!({
                "action": format!("Status{word}ResponseAction"),
                "type": "TxStatusReceived",
                "status": format!("{word}Status"),
            })
        };
        match self {
            Self::Write(tx) => request("RwTxRequest", tx),
            Self::Execute(tx, id) => with_id(request("RwTxExecute", tx), id),
            Self::Answer(tx, id) => with_id(request("RwTxResponse", tx), id),
            Self::Read(tx) => request("RoTxRequest", tx),
            Self::Saw(tx, id) => with_id(request("RoTxResponse", tx), id),
            Self::Committed(id) => with_id(status("Committed"), id),
            Self::Invalid(id) => with_id(status("Invalid"), id),
        }
    }
}

pub fn check_text(text: &str) -> Result<LogReport, LogError> {
    validate(Log::from_reader("clients", text.as_bytes())?)
}

pub fn check_lines(lines: &[Value]) -> LogReport {
    let lines: Vec<_> = lines.iter().map(Value::to_string).collect();
    check_text(&lines.join("\n")).unwrap()
}

pub fn check(events: &[Event]) -> LogReport {
    check_lines(&events.iter().map(|event| event.json()).collect::<Vec<_>>())
}
