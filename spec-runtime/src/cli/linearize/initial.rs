//! What `--initial` means to each object, and which other values a rejection points to.

use std::collections::BTreeSet;

use serde_json::value::RawValue;

use super::counter::{WideCounter, amount};
use crate::cli::independent::Independent;
use crate::cli::objects::{Literal, non_nil};
use crate::history::objects::{
    KvOp, MultiRegister, Mutex, Queue, QueueOp, Register, RegisterOp, SetObject, SetOp, SetRet,
    Stack, StackOp, StartingAt, Strings,
};
use crate::history::{Form, Object};

/// How many values are tried for one rejection.
pub(super) const MAX_GUESSES: usize = 8;

#[derive(Debug, thiserror::Error)]
pub(super) enum InitialError {
    #[error("--initial isn't JSON: {0}; nil is null, and a string needs double quotes")]
    Malformed(String),
    #[error("--initial must be {0} for this object")]
    Unfit(&'static str),
}

/// An operation, and its result if it returned.
pub(super) type Call<'a, O> = (&'a <O as Object>::Op, Option<&'a <O as Object>::Ret>);

pub(super) struct Clue<'a, O: Object> {
    /// The longest order that works.
    pub(super) before: Vec<Call<'a, O>>,
    pub(super) culprit: Call<'a, O>,
    /// Every operation that didn't fail.
    pub(super) all: Vec<Call<'a, O>>,
}

pub(super) trait Initial: Object + Sized {
    /// The value of `--initial` if it isn't given.
    const DEFAULT: &str;

    /// Makes the object start with this value. The error says what kind of value is expected.
    fn starting(value: &Form) -> Result<Self, &'static str>;

    /// Values, as JSON, that might explain the rejection. Each is checked before it is reported.
    fn guesses(clue: &Clue<'_, Self>) -> Vec<String>;

    fn from_json(json: &str) -> Result<Self, InitialError> {
        let raw = serde_json::from_str::<&RawValue>(json).map_err(|error| error.to_string());
        let value = raw.and_then(Form::from_json);
        Self::starting(&value.map_err(InitialError::Malformed)?).map_err(InitialError::Unfit)
    }
}

impl Initial for Register<Literal> {
    const DEFAULT: &str = "null";

    fn starting(value: &Form) -> Result<Self, &'static str> {
        Ok(Self::new(Literal::new(value)))
    }

    fn guesses(clue: &Clue<'_, Self>) -> Vec<String> {
        match clue.culprit {
            (RegisterOp::Cas(seen, _), _) | (_, Some(Some(seen))) => vec![seen.text().to_owned()],
            _ => Vec::new(),
        }
    }
}

impl Initial for MultiRegister<Literal, Literal> {
    const DEFAULT: &str = "0";

    fn starting(value: &Form) -> Result<Self, &'static str> {
        Ok(Self::new(Literal::new(value)))
    }

    fn guesses(clue: &Clue<'_, Self>) -> Vec<String> {
        let seen = BTreeSet::from_iter(clue.culprit.1.into_iter().flatten());
        seen.iter().map(|value| value.text().to_owned()).collect()
    }
}

impl Initial for Strings {
    const DEFAULT: &str = "\"\"";

    fn starting(value: &Form) -> Result<Self, &'static str> {
        let text = value.text().or(value.is_nil().then_some(""));
        Ok(Self(text.ok_or("a string")?.to_owned()))
    }

    fn guesses(clue: &Clue<'_, Self>) -> Vec<String> {
        let (KvOp::Get(key), Some(Some(seen))) = clue.culprit else {
            return Vec::new();
        };
        let appended = clue.before.iter().filter_map(|(op, _)| match op {
            KvOp::Append(to, more) if to == key => Some(more.as_str()),
            _ => None,
        });
        // The last appends of the order may really have come after the read.
        let appended = Vec::from_iter(appended);
        let counts = (0..=appended.len()).rev().take(MAX_GUESSES);
        let starts = counts.filter_map(|count| seen.strip_suffix(&appended[..count].concat()));
        starts
            .map(|start| Form::Text(start.to_owned()).to_string())
            .collect()
    }
}

impl Initial for WideCounter {
    const DEFAULT: &str = "0";

    fn starting(value: &Form) -> Result<Self, &'static str> {
        value.whole().map(Self).ok_or("an integer of 64 bits")
    }

    fn guesses(clue: &Clue<'_, Self>) -> Vec<String> {
        let Some(Some(seen)) = clue.culprit.1 else {
            return Vec::new();
        };
        // The last additions of the order may really have come after the read.
        let counts = (0..=clue.before.len()).rev().take(MAX_GUESSES);
        let sums = counts.map(|count| clue.before[..count].iter().map(|(op, _)| amount(op)).sum());
        sums.map(|sum| seen.saturating_sub(sum).to_string())
            .collect()
    }
}

impl Initial for StartingAt<Mutex> {
    const DEFAULT: &str = "false";

    fn starting(value: &Form) -> Result<Self, &'static str> {
        match value {
            Form::Bool(is_held) => Ok(Self::new(Mutex, *is_held)),
            _ => Err("true if it is held, or false"),
        }
    }

    fn guesses(_: &Clue<'_, Self>) -> Vec<String> {
        vec!["true".to_owned(), "false".to_owned()]
    }
}

impl Initial for StartingAt<Queue<Literal>> {
    const DEFAULT: &str = "[]";

    fn starting(value: &Form) -> Result<Self, &'static str> {
        Ok(Self::new(Queue::new(), elements(value)?))
    }

    fn guesses(clue: &Clue<'_, Self>) -> Vec<String> {
        let put = clue.all.iter().filter_map(|(op, _)| match op {
            QueueOp::Enqueue(item) => Some(item),
            QueueOp::Dequeue => None,
        });
        vec![strays(
            clue.all.iter().filter_map(|(_, ret)| (*ret)?.as_ref()),
            put,
        )]
    }
}

impl Initial for StartingAt<Stack<Literal>> {
    const DEFAULT: &str = "[]";

    fn starting(value: &Form) -> Result<Self, &'static str> {
        Ok(Self::new(Stack::new(), elements(value)?))
    }

    fn guesses(clue: &Clue<'_, Self>) -> Vec<String> {
        let put = clue.all.iter().filter_map(|(op, _)| match op {
            StackOp::Push(item) => Some(item),
            StackOp::Pop => None,
        });
        let taken = clue.all.iter().filter_map(|(_, ret)| (*ret)?.as_ref());
        vec![strays(taken.rev(), put)]
    }
}

impl Initial for StartingAt<SetObject<Literal>> {
    const DEFAULT: &str = "[]";

    fn starting(value: &Form) -> Result<Self, &'static str> {
        Ok(Self::new(
            SetObject::new(),
            BTreeSet::from_iter(elements(value)?),
        ))
    }

    fn guesses(clue: &Clue<'_, Self>) -> Vec<String> {
        let unexplained = |readers: &[Call<'_, Self>], writers: &[Call<'_, Self>]| {
            let seen = readers.iter().flat_map(|call| match *call {
                (_, Some(SetRet::Elements(items))) => items.as_slice(),
                (SetOp::Add(item), Some(SetRet::Answer(false)))
                | (SetOp::Remove(item) | SetOp::Contains(item), Some(SetRet::Answer(true))) => {
                    std::slice::from_ref(item)
                }
                _ => &[],
            });
            let added = writers.iter().filter_map(|(op, ret)| match op {
                SetOp::Add(item) if *ret != Some(&SetRet::Answer(false)) => Some(item),
                _ => None,
            });
            strays(BTreeSet::from_iter(seen).into_iter(), added)
        };
        vec![
            unexplained(&clue.all, &clue.all),
            unexplained(&[clue.culprit], &clue.before),
        ]
    }
}

impl<O: Initial> Initial for Independent<O> {
    const DEFAULT: &str = O::DEFAULT;

    fn starting(value: &Form) -> Result<Self, &'static str> {
        O::starting(value).map(Self::new)
    }

    fn guesses<'a>(clue: &Clue<'a, Self>) -> Vec<String> {
        let ((key, op), ret) = clue.culprit;
        let on_key = |calls: &[Call<'a, Self>]| {
            let own = calls.iter().filter(|((other, _), _)| other == key);
            own.map(|((_, op), ret)| (op, *ret)).collect()
        };
        O::guesses(&Clue {
            before: on_key(&clue.before),
            culprit: (op, ret),
            all: on_key(&clue.all),
        })
    }
}

fn elements(value: &Form) -> Result<Vec<Literal>, &'static str> {
    let items = value
        .list()
        .and_then(|items| items.iter().map(non_nil).collect());
    items.ok_or("an array of elements other than null")
}

/// A JSON array of the elements that were seen, but that nobody put in.
fn strays<'a, 'b>(
    seen: impl Iterator<Item = &'a Literal>,
    put: impl Iterator<Item = &'b Literal>,
) -> String {
    let put = BTreeSet::from_iter(put);
    let texts = Vec::from_iter(seen.filter(|item| !put.contains(item)).map(Literal::text));
    format!("[{}]", texts.join(","))
}
