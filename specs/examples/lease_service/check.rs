//! All that joins the service to its spec. Losses and duplicates aren't logged, or guessed.

use spec_runtime::{LogReport, Recorder, RecorderLayer, parts::Lapse, prelude::*};
use specs::lease::{Id, Message::*, Node::*, Packet, Spec, Step::*};
use tracing_subscriber::prelude::*;

#[derive(Debug, serde::Deserialize)]
struct Event { ms: u64, event: String, client: u32, round: u32 }

fn explain(line: &Event, m: &Matcher<Spec>) -> Matched {
    let (me, round) = (Id::new(line.client), line.round);
    m.step(Tick { lapse: Lapse::To(line.ms) })?;
    m.step(match line.event.as_str() {
        "ask" => ClientAsk { me },
        "ask_again" => ClientAskAgain { me },
        "request" => ServerReceive { m: Packet { from: Client(me), to: Server, body: Request(round) } },
        "grant" => ClientReceive { me, m: Packet { from: Server, to: Client(me), body: Grant(round) } },
        "let_go" => ClientLetGo { me },
        "expire" => ServerExpire,
        other => panic!("no event is named {other:?}"),
    })
}

/// Validates all that `service` logs, with 5 ms of slack.
#[tokio::main(flavor = "current_thread", start_paused = true)]
pub async fn validate(service: impl Future) -> LogReport {
    let (recorder, start) = (Recorder::in_memory(), tokio::time::Instant::now());
    let layer = RecorderLayer::new("lease", &recorder).time("ms", move || start.elapsed().as_millis());
    let _default = tracing::subscriber::set_default(tracing_subscriber::registry().with(layer));
    service.await;
    let timing = Spec { duration: 100, patience: 30, slack: 5, ..Spec::default() };
    Spec { clients: 3, rounds: u32::MAX, ..timing }.validator(explain).run(&recorder.take_log())
}
