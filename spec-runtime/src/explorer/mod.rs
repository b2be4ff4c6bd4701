//! Stepping through a spec in a browser.
//!
//! The server keeps almost nothing: a page's [`address`] says which path it shows, and each button
//! leads to another address.

mod address;
mod http;
mod opened;
mod routes;
mod search;
mod session;
mod survey;

use std::fmt::{self, Debug, Formatter};
use std::io::{self, Write};
use std::marker::PhantomData;

use crate::explore::{NewKernel, NewMarkedKernel, new_kernel, new_marked_kernel};
use crate::machine::Spec;
use crate::saved::settings::Constants;
use crate::validate::Requests;
use crate::{Behaviour, Log, Model, Validator};
pub use http::Serving;
pub(crate) use opened::Opened;
use routes::Site;

/// Why the explorer can't start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExplorerError {
    /// The port can't be used.
    #[error("can't listen on port {port} of 127.0.0.1: {source}")]
    #[non_exhaustive]
    Listen {
        /// The port, or 0 for any.
        port: u16,
        /// What the system said.
        source: io::Error,
    },
    /// The behaviour or log leads to no state of the spec, for this reason.
    #[error("there is nothing to open: {0}")]
    NothingToOpen(String),
}

/// What must be compiled for each spec.
#[derive(Clone, Copy)]
pub(crate) struct Code {
    pub(crate) constants: Constants,
    pub(crate) kernel: NewKernel,
    pub(crate) marked_kernel: NewMarkedKernel,
}

impl Code {
    pub(crate) fn of<M: Model>() -> Self {
        Self {
            constants: Constants::of::<M>(),
            kernel: new_kernel::<M>,
            marked_kernel: new_marked_kernel::<M>,
        }
    }
}

/// An explorer without the spec's types.
pub(crate) struct Plan {
    spec: Spec,
    code: Code,
    pub(crate) port: u16,
    pub(crate) deadlock: bool,
    pub(crate) opened: Option<Opened>,
}

impl Plan {
    pub(crate) fn new(spec: Spec, code: Code) -> Self {
        Self {
            spec,
            code,
            port: 0,
            deadlock: true,
            opened: None,
        }
    }

    /// The spec before an address has set any constant.
    fn base(&self) -> &Spec {
        self.opened.as_ref().map_or(&self.spec, |it| &it.spec)
    }

    pub(crate) fn start(self) -> Result<Serving, ExplorerError> {
        let port = self.port;
        let site = Site::new(self);
        let serving = http::serve(port, move |request| site.answer(request));
        serving.map_err(|source| ExplorerError::Listen { port, source })
    }
}

/// Serves pages on which to take a spec's steps by hand. [`Model::explorer`] makes one.
///
/// It listens on 127.0.0.1 only, and answers only its own pages.
#[must_use = "nothing is served until `run` or `start` is called"]
pub struct Explorer<M> {
    plan: Plan,
    /// Why what was to be opened can't be.
    error: Option<ExplorerError>,
    spec: PhantomData<fn() -> M>,
}

impl<M: Model> Explorer<M> {
    pub(crate) fn new(spec: &M) -> Self {
        Self {
            plan: Plan::new(Spec::of(spec), Code::of::<M>()),
            error: None,
            spec: PhantomData,
        }
    }

    /// Listens on this port. By default it takes any that is free.
    pub fn port(mut self, port: u16) -> Self {
        self.plan.port = port;
        self
    }

    /// Whether a state with no step is a violation, as for [`Checker::deadlock`](crate::Checker::deadlock).
    pub fn deadlock(mut self, check: bool) -> Self {
        self.plan.deadlock = check;
        self
    }

    /// Begins at the end of a behaviour, such as a report's, as far as it can be replayed with this
    /// spec's constants.
    pub fn open(self, behaviour: &Behaviour) -> Self {
        let opened = Opened::behaviour(self.plan.spec.clone(), behaviour);
        self.with(opened)
    }

    /// Validates a log, and begins where that ends. The spec's state can be seen at each line.
    pub fn open_log<E: Debug>(self, validator: &Validator<'_, M, E>, log: &Log<E>) -> Self {
        let requests = Requests {
            course: true,
            ..Requests::default()
        };
        self.with(Opened::log(validator.run_with(log, &requests)))
    }

    fn with(mut self, opened: Result<Opened, ExplorerError>) -> Self {
        (self.plan.opened, self.error) = match opened {
            Ok(opened) => (Some(opened), None),
            Err(error) => (None, Some(error)),
        };
        self
    }

    /// Serves on other threads, for as long as the result is kept.
    ///
    /// # Errors
    ///
    /// If the port can't be used, or what was to be opened can't be.
    pub fn start(self) -> Result<Serving, ExplorerError> {
        self.error.map_or_else(|| self.plan.start(), Err)
    }

    /// Prints the address, where a test's harness doesn't hide it, and serves until "Quit" is pressed.
    ///
    /// # Errors
    ///
    /// As for [`Self::start`].
    pub fn run(self) -> Result<(), ExplorerError> {
        let serving = self.start()?;
        let _ = writeln!(io::stderr(), "\nThe explorer is at {}", serving.address());
        serving.wait();
        Ok(())
    }
}

impl<M: Model> Debug for Explorer<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Explorer")
            .field("spec", self.plan.spec.constants.typed::<M>()))
        .finish_non_exhaustive()
    }
}
