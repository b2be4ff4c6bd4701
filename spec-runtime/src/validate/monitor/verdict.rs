//! From the following of a stream to its report.

use super::follower::{Ending, follow};
use super::intake::Input;
use super::stepper::Divergence;
use crate::LogError;
use crate::control::{Stop, unhurried};
use crate::log::Chains;
use crate::matching::Diagnosis;
use crate::validate::judge::Judge;
use crate::validate::report::{Conclusion, LogReport};
use crate::validate::search::{Abort, Frontier};
use crate::validate::{Requests, Validation};

pub(super) fn judge(
    validation: &Validation<'_>,
    requests: &Requests,
    input: &mut dyn Input,
) -> Result<LogReport, LogError> {
    let budget = requests.applied_to(&validation.limits).start();
    let mut chains = Chains::default();
    let ending = budget.enter(|| follow(validation, requests, &budget, input, &mut chains))?;

    let mut log = input.view();
    let kept = Vec::from_iter(log.start..log.len());
    let causality = input.clocks().map(|_| chains.among(&kept));
    log.causality = causality.as_ref();
    let mapping = |event, session: &_| input.map(event, session);
    let mut report = LogReport::new(validation.spec.info, log);
    report.assumed_start = validation.starts.is_some();
    let conclude = || {
        let judge = match ending {
            Ending::Stopped(stop, event) => return Err(Abort { stop, event }),
            _ => Judge::new(validation, log, &mapping, requests)?,
        };
        conclude(&judge, ending, &mut report)
    };
    // A verdict that was reached in time can still be explained.
    let focus = match budget.enter(|| unhurried(conclude)) {
        Ok(()) => report.conclusion.setting().and_then(|it| it.index),
        Err(Abort { stop, event }) => {
            report.conclusion = Conclusion::Unreached(log.place(event));
            report.stop = Some(stop);
            event
        }
    };
    report.window = log.window(focus);
    report.usage = budget.usage(report.limit().is_some());
    Ok(report)
}

fn conclude(judge: &Judge<'_>, ending: Ending, report: &mut LogReport) -> Result<(), Abort> {
    (report.left_out).clone_from(&judge.machine.selection.left_out);
    let (conclusion, limit) = match ending {
        Ending::Stopped(stop, event) => return Err(Abort { stop, event }),
        Ending::Explained(end, limit) => (judge.acceptance(&end, &mut report.course), limit),
        Ending::Diverged(Divergence::Violation(witness), limit) => {
            (judge.violation(&witness, &mut report.course)?, limit)
        }
        Ending::Diverged(Divergence::Mismatch(event, mut points), limit) => {
            let tries = points.len();
            points.truncate(Diagnosis::MAX_POINTS);
            let frontier = Frontier {
                event,
                points,
                tries,
                panic: None,
                journal: None,
            };
            (
                Conclusion::Rejected(judge.rejection(&frontier, &mut report.course)?),
                limit,
            )
        }
    };
    report.conclusion = conclusion;
    report.stop = limit.map(Stop::Limit);
    Ok(())
}
