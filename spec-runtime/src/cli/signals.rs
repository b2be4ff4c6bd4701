//! Ctrl-C ends a run with what is known so far, and a second Ctrl-C ends the program.

use std::io::{self, StdinLock, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::output::Status;
use crate::Cancel;

/// Signals closer than this count as one, since `timeout` sends each twice.
const ECHO: Duration = Duration::from_millis(100);

static IS_READING_STDIN: AtomicBool = AtomicBool::new(false);

/// Runs `read`, during which the first Ctrl-C ends the program.
pub(super) fn reading_stdin<T>(read: impl FnOnce(StdinLock<'static>) -> T) -> T {
    IS_READING_STDIN.store(true, Relaxed);
    let result = read(io::stdin().lock());
    IS_READING_STDIN.store(false, Relaxed);
    result
}

/// Returns a handle that Ctrl-C cancels. If the run `can_save` a checkpoint, so does SIGTERM.
pub(super) fn cancel_on_interrupt(can_save: bool) -> Cancel {
    let cancel = Cancel::new();
    let ends_at_once = Arc::new(AtomicBool::new(false));
    let status = Status::Incomplete.code().into();
    for signal in [SIGINT].into_iter().chain(can_save.then_some(SIGTERM)) {
        // If registering fails, the signal keeps its default effect of ending the program.
        let _ = flag::register_conditional_shutdown(signal, status, ends_at_once.clone())
            .and_then(|_| flag::register(signal, Arc::clone(&cancel.0)));
    }
    let watched = cancel.clone();
    thread::spawn(move || {
        while !watched.is_cancelled() {
            thread::sleep(ECHO);
        }
        thread::sleep(ECHO);
        ends_at_once.store(true, Relaxed);
        // No run has begun that could report, and the input may never end.
        if IS_READING_STDIN.load(Relaxed) {
            let _ = writeln!(io::stderr(), "interrupted while reading standard input");
            std::process::exit(status);
        }
    });
    cancel
}
