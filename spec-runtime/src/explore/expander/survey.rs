//! Expanding a state for a walk, which wants to know more about it than a search does.

use super::Expander;
use super::encoder::TakenPath;
use crate::control::Stop;
use crate::explore::Exploration;
use crate::explore::audit::Schedule;
use crate::guard::branches::{census, listen_for_all};
use crate::search::{Batch, Finding};
use crate::tables::SmallSet;

/// A kind of step, with the arms that it passes through.
pub(crate) type Way = (usize, SmallSet);

/// What a state showed.
pub(crate) struct Survey {
    pub(crate) finding: Option<Finding>,
    /// The branches that its properties and steps took.
    pub(crate) branches: Vec<usize>,
    /// The way to each successor.
    pub(crate) moves: Vec<Way>,
    /// The steps that change nothing, or that a constraint cuts off. No more is to be seen of them.
    pub(crate) others: Vec<Way>,
}

/// One thread's expander for walks.
pub(crate) struct Surveyor<'a> {
    pub(crate) expander: Expander<'a>,
    /// It is kept from the expander, whose own audits would silence branches.
    audits: Schedule,
    /// The successors of the last state.
    pub(crate) successors: Batch,
}

impl<'a> Surveyor<'a> {
    pub(crate) fn new(exploration: &'a Exploration<'a>) -> Self {
        Self {
            expander: Expander::new(exploration),
            audits: Schedule::new(false, false),
            successors: Batch::default(),
        }
    }

    /// Begins a walk that looks for these `reachable`s.
    pub(crate) fn begin(&mut self, unreached: &[usize]) {
        listen_for_all();
        unreached.clone_into(&mut self.expander.encoder.tally.unreached);
    }

    pub(crate) fn unreached(&self) -> &[usize] {
        &self.expander.encoder.tally.unreached
    }

    pub(crate) fn survey(&mut self, state: &[u8]) -> Result<Survey, Stop> {
        let Self {
            expander,
            audits,
            successors,
        } = self;
        successors.clear();
        expander.encoder.paths = Some(Vec::new());
        let (finding, branches) = census(|| expander.expand_once(state, successors));
        let paths = expander.encoder.paths.take().unwrap_or_default();
        let finding = finding?;
        if let (Some(scrutiny), None) = (audits.after(&branches), finding) {
            let expected = expander.expansion(false, successors, 0);
            expander.audit(state, &expected, scrutiny)?;
        }
        let (mut moves, mut others) = (Vec::with_capacity(successors.len()), Vec::new());
        let mut paths = paths.into_iter().peekable();
        while let Some(TakenPath {
            origin,
            arms,
            successors: before,
        }) = paths.next()
        {
            let after = paths
                .peek()
                .map_or(successors.len(), |next| next.successors);
            let list = if after > before {
                &mut moves
            } else {
                &mut others
            };
            list.push((origin.kind as usize, arms));
        }
        Ok(Survey {
            finding,
            branches,
            moves,
            others,
        })
    }
}
