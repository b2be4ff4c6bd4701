//! The panic hook, which is the only way to learn where a panic came from.
//!
//! Within a guard it holds a panic's message back, since the report will show it. A message that no
//! guard claims, as when the code handled the panic itself, is printed after all.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::panic::{self, PanicHookInfo};
use std::sync::Once;
use std::thread;

use super::fault::{Panic, is_guarded, note_throw};

thread_local! {
    static HELD: Held = const { Held(RefCell::new(Vec::new())) };
    static IS_HUSHED: Cell<bool> = const { Cell::new(false) };
}

struct Held(RefCell<Vec<Panic>>);

impl Held {
    fn take_text(&self) -> String {
        let thread = thread::current();
        let name = thread.name().unwrap_or("<unnamed>");
        let line = |panic| format!("thread '{name}' panicked: {panic}\n");
        self.0.take().into_iter().map(line).collect()
    }
}

/// Prints held panics, since no guard or test harness will if guarded code calls `exit`.
impl Drop for Held {
    fn drop(&mut self) {
        if !self.0.get_mut().is_empty() && !IS_HUSHED.get() {
            let _ = io::stderr().write_all(self.take_text().as_bytes());
        }
    }
}

/// Installs the hook once. The previous hook still handles panics outside a guard.
#[inline]
pub(super) fn install() {
    static INSTALLED: Once = Once::new();
    // Without unwinding no guard could claim a message. Setting a hook while unwinding aborts.
    if INSTALLED.is_completed() || cfg!(panic = "abort") || thread::panicking() {
        return;
    }
    INSTALLED.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !(is_guarded() && hold(info)) {
                earlier(info);
            }
        }));
    });
}

/// Lets this thread end without printing the panics that it holds.
#[cfg(feature = "cluster")]
pub(super) fn never_print() {
    IS_HUSHED.set(true);
}

/// Keeps a panic for a guard to claim. Returns false if it can't, as when the process will abort.
fn hold(info: &PanicHookInfo<'_>) -> bool {
    // `can_unwind` is unstable, so only `Debug` shows that the process is about to abort.
    if format!("{info:?}").contains("can_unwind: false") {
        release();
        return false;
    }
    note_throw();
    let panic = Panic {
        message: message(info.payload()),
        location: info.location().map(|at| (at.file().to_owned(), at.line())),
    };
    HELD.try_with(|held| held.0.borrow_mut().push(panic))
        .is_ok()
}

/// Takes the held panic that a guard caught. A panic resumed from another thread has no location.
pub(super) fn claim(payload: &(dyn Any + Send)) -> Panic {
    let message = message(payload);
    let held = HELD.try_with(|held| {
        let mut held = held.0.borrow_mut();
        let latest = held.iter().rposition(|panic| panic.message == message)?;
        Some(held.remove(latest))
    });
    held.ok().flatten().unwrap_or(Panic {
        message,
        location: None,
    })
}

/// Prints the panics that no guard has claimed.
#[cold]
pub(super) fn release() {
    eprint!("{}", HELD.try_with(Held::take_text).unwrap_or_default());
}

fn message(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
    text.unwrap_or("a panic without a message").to_owned()
}
