//! Drives a store that runs as a tokio task: `cargo run --example tokio_store`.

use spec_runtime::{DriveReport, Model};
use specs::snapshot_store::bench::{self, Observed};
use specs::snapshot_store::system::Store;
use specs::snapshot_store::{Spec, Step};
use tokio::sync::{mpsc, oneshot};

/// The store's task ends when this is dropped.
struct Handle(mpsc::Sender<(Step, oneshot::Sender<Observed>)>);

impl Handle {
    fn spawn(forgets_snapshot: bool) -> Self {
        let (handle, mut requests) = mpsc::channel::<(Step, oneshot::Sender<_>)>(1);
        tokio::spawn(async move {
            let mut store = Store::new(forgets_snapshot);
            while let Some((step, reply)) = requests.recv().await {
                let _ = reply.send(bench::apply(&mut store, &step));
            }
        });
        Self(handle)
    }

    async fn call(&self, step: &Step) -> Observed {
        let (reply, answer) = oneshot::channel();
        self.0
            .send((step.clone(), reply))
            .await
            .expect("the store has ended");
        answer.await.expect("the store panicked")
    }
}

async fn drive(forgets_snapshot: bool) -> DriveReport<Spec> {
    let walks = Spec::default().simulator().seed(7).walks(100);
    let new_system = async |_: &_| Handle::spawn(forgets_snapshot);
    let apply = async |store: &mut Handle, step: &Step| store.call(step).await;
    walks.drive_async(new_system, apply, bench::explain).await
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    drive(false).await.assert_accepted();

    let faulty = drive(true).await;
    faulty.assert_rejected();
    println!("{faulty}");
}
