//! Where labelled code goes when its step ends.

use crate::Seq;
use crate::value::Repr;

/// How a step of labelled code ends.
#[derive(Debug)]
pub enum Jump<Pc, Frame> {
    /// To a label of the same body or procedure.
    Goto(Pc),
    /// Into a procedure: its first label, its frame, and the label to come back to.
    Call(Pc, Frame, Pc),
    /// Into a procedure, in place of the current one.
    TailCall(Pc, Frame),
    /// Back to the caller.
    Return,
}

/// A process's calls, innermost last: where each returns to, and its arguments and variables.
pub type Stack<Pc, Frame> = Seq<(Pc, Frame)>;

/// The frame of the procedure that is running.
#[inline]
pub fn frame<Pc: Repr, Frame: Repr>(stack: &Stack<Pc, Frame>) -> Frame {
    stack
        .last()
        .expect("a procedure's label was reached without a call")
        .1
        .clone()
}

/// Ends a step. `current` is the running procedure's frame as the step left it, if there is one.
#[inline]
pub fn jump<Pc: Repr, Frame: Repr>(
    pc: &mut Pc,
    stack: &mut Stack<Pc, Frame>,
    current: Option<Frame>,
    jump: Jump<Pc, Frame>,
) {
    let back = current.and_then(|current| Some((stack.pop()?.0, current)));
    *pc = match (jump, back) {
        (Jump::Goto(label), back) => {
            stack.extend(back);
            label
        }
        (Jump::Call(entry, callee, resume), back) => {
            stack.extend(back);
            stack.push((resume, callee));
            entry
        }
        (Jump::TailCall(entry, callee), Some((resume, _))) => {
            stack.push((resume, callee));
            entry
        }
        (Jump::Return, Some((resume, _))) => resume,
        (Jump::TailCall(..) | Jump::Return, None) => unreachable!("only a procedure returns"),
    };
}
