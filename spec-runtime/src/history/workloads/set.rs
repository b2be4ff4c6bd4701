//! A set that is only added to, with the meanings of Jepsen's `set-full`. With one final read,
//! they are those of its `set`.

use std::cmp::Reverse;

use super::breach::{Absence, Breach, Findings};
use super::calls::{Operations, Request, elements_returned};
use crate::history::read::Datum;
use crate::tables::WordMap;

struct Element<'a> {
    value: &'a Datum,
    /// The add or read that had it and ended first.
    known: Option<usize>,
    /// How many of the last reads in a row have it.
    streak: usize,
}

pub(super) fn check(operations: &Operations, findings: &mut Findings) {
    let learn = |element: &mut Element<'_>, by: usize| {
        let end = operations[by].end_time();
        if end
            < element
                .known
                .map_or(usize::MAX, |it| operations[it].end_time())
        {
            element.known = Some(by);
        }
    };
    let (mut elements, mut numbers) = (Vec::new(), WordMap::<usize, &Datum>::default());
    for (index, operation) in operations.iter().enumerate() {
        if let Request::Insert(value) = &operation.op.request {
            let number = *numbers.entry(value).or_insert(elements.len());
            if number == elements.len() {
                elements.push(Element {
                    value,
                    known: None,
                    streak: 0,
                });
            }
            learn(&mut elements[number], index);
        }
    }

    let mut reads = Vec::from_iter(elements_returned(operations));
    reads.sort_by_key(|(read, _)| Reverse(*read));
    // For each element, the last read that was found to have it, and whether one had it twice.
    let mut sightings = vec![(usize::MAX, false); elements.len()];
    for (age, &(read, values)) in reads.iter().enumerate() {
        for value in values {
            let number = *numbers.entry(value).or_insert(sightings.len());
            if number == sightings.len() {
                sightings.push((usize::MAX, false));
                findings.add(Breach::Unexpected {
                    element: value.clone(),
                    by: read,
                });
            }
            let (last, is_duplicated) = &mut sightings[number];
            if std::mem::replace(last, read) == read && !std::mem::replace(is_duplicated, true) {
                findings.add(Breach::Duplicated {
                    element: value.clone(),
                    by: [read; 2],
                });
            }
            if let Some(element) = elements.get_mut(number) {
                element.streak += usize::from(element.streak == age);
                learn(element, read);
            }
        }
    }

    let mut never_read = 0;
    for element in &elements {
        let last_without = reads.get(element.streak).map(|(read, _)| *read);
        let absence = (element.known.zip(last_without))
            .filter(|(known, read)| operations[*known].end_time() < operations[*read].call)
            .map(|(known, read)| Absence {
                element: element.value.clone(),
                known,
                read,
            });
        match (absence, element.streak) {
            (Some(absence), 0) => findings.add(Breach::Lost(absence)),
            (Some(absence), _) => findings.add(Breach::Stale(absence)),
            (None, 0) => never_read += 1,
            (None, _) => {}
        }
    }
    let stable = elements.iter().filter(|element| element.streak > 0).count();
    findings.counts.push(("attempted", elements.len()));
    findings.checked(
        "stable",
        stable,
        "no element is in a final read, so nothing was checked",
    );
    findings.counts.push(("never-read", never_read));
}
