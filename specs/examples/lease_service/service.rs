//! A lease service on tokio, with a transport that delays, loses and duplicates. It shares no code
//! with the spec, and logs through `tracing`.

use std::collections::HashMap;
use std::time::Duration;

use oorandom::Rand32;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, sleep, sleep_until};

const LEASE: Duration = Duration::from_millis(100);
const PATIENCE: Duration = Duration::from_millis(30);

/// A client and a round. To the server it is a request, and from the server a grant.
type Message = (u32, u32);

/// Runs the service for ten seconds. The server's timer for a lease fires after `server_holds`.
pub async fn run(clients: u32, server_holds: Duration, seed: u64) {
    let (to_server, requests) = unbounded_channel();
    let mut links = Vec::new();
    for me in 0..clients {
        let (to_client, grants) = unbounded_channel();
        let random = |stream| Rand32::new_inc(seed, u64::from(2 * me + stream));
        links.push(Link(to_client, random(0)));
        tokio::spawn(client(me, Link(to_server.clone(), random(1)), grants));
    }
    tokio::spawn(server(server_holds, links, requests));
    sleep(Duration::from_secs(10)).await;
}

fn log(event: &str, (client, round): Message) {
    tracing::info!(target: "lease", event, client, round);
}

async fn server(holds: Duration, mut links: Vec<Link>, mut requests: UnboundedReceiver<Message>) {
    let mut granted = HashMap::new();
    let mut lease: Option<Message> = None;
    let mut expiry = Instant::now();
    loop {
        tokio::select! {
            biased;
            () = sleep_until(expiry), if lease.is_some() => log("expire", lease.take().unwrap_or_default()),
            Some(request @ (client, round)) = requests.recv() => {
                log("request", request);
                let is_free = lease.is_none_or(|(holder, _)| holder == client);
                if is_free && granted.get(&client) < Some(&round) {
                    granted.insert(client, round);
                    (lease, expiry) = (Some(request), Instant::now() + holds);
                }
                if lease == Some(request) {
                    links[client as usize].send(request);
                }
            }
            else => return,
        }
    }
}

async fn client(me: u32, mut server: Link, mut grants: UnboundedReceiver<Message>) {
    for request in (1..).map(|round| (me, round)) {
        log("ask", request);
        server.send(request);
        let end = Instant::now() + LEASE;
        let mut retry = Instant::now() + PATIENCE;
        let mut is_waiting = true;
        loop {
            tokio::select! {
                biased;
                () = sleep_until(end) => break,
                () = sleep_until(retry), if is_waiting => {
                    log("ask_again", request);
                    server.send(request);
                    retry = Instant::now() + PATIENCE;
                }
                Some(grant) = grants.recv() => {
                    log("grant", grant);
                    is_waiting &= grant != request;
                }
            }
        }
        log("let_go", request);
    }
}

struct Link(UnboundedSender<Message>, Rand32);

impl Link {
    /// Delivers a message once, twice or never.
    fn send(&mut self, message: Message) {
        for _ in 0..self.1.rand_range(0..3) {
            let delay = Duration::from_millis(self.1.rand_range(1..60).into());
            let to = self.0.clone();
            tokio::spawn(async move {
                sleep(delay).await;
                // A message to a node that has stopped is lost.
                let _ = to.send(message);
            });
        }
    }
}
