//! Whether a checkpoint's list, trail and levels agree. Checksums show only that each file is as it
//! was written, and the search indexes by these numbers without looking.

use super::blocks::failure;
use super::checkpoint::{Checkpoint, Segment};
use super::folder::Folder;
use crate::control::CheckError;
use crate::search::trail::Link;
use crate::value::codec::read_number;

/// No real count gets near this limit, and adding to a count below it can't overflow.
const MAX_COUNT: u64 = 1 << 63;

pub(super) fn verify(saved: &Checkpoint, folder: &Folder) -> Result<(), CheckError> {
    let require = |holds: bool, otherwise: &str| {
        let damaged = || format!("it is damaged: {otherwise}");
        (holds.then_some(())).ok_or_else(|| failure(&folder.checkpoint_path(), damaged()))
    };
    let position = &saved.position;
    let files = &saved.files;

    let mut states = 0;
    for &(first, file) in &files.trail {
        require(first == states, "its trail has a gap")?;
        let follows_parent = |index: u64, link| Link(link).parent() < (first + index).max(1);
        folder.read(file)?.verify_words(file, follows_parent)?;
        states += file.words();
    }
    require(
        position.states.checked_add(position.next_states) == Some(states)
            && position.depth as u64 <= position.states,
        "its counts of states and levels aren't those of its trail",
    )?;

    for &Segment { file, offset } in files.current.iter().chain(&files.next) {
        let mut is_at_a_block = false;
        folder.read(file)?.verify(file, |start, chunk| {
            is_at_a_block |= start == offset;
            number_after(chunk).is_some_and(|end| end <= states)
        })?;
        require(is_at_a_block, "a level begins in the middle of a block")?;
    }

    let tally = &position.tally;
    let ids = saved.listed();
    let mut counts = (tally.taken.iter().chain(&tally.arms).chain(&ids))
        .chain([&tally.bytes_written, &tally.bytes_sent]);
    require(
        counts.all(|count| *count < MAX_COUNT),
        "a count is too large",
    )
}

/// The number that follows a chunk's last state, or `None` if the bytes aren't a chunk.
fn number_after(mut chunk: &[u8]) -> Option<u64> {
    let mut number = try_read_number(&mut chunk)?;
    while !chunk.is_empty() {
        let length = usize::try_from(try_read_number(&mut chunk)?).ok()?;
        (chunk, number) = (chunk.get(length..)?, number + 1);
    }
    Some(number)
}

/// Reads a number of up to 63 bits, if the bytes hold one.
fn try_read_number(input: &mut &[u8]) -> Option<u64> {
    let is_whole = input.iter().take(9).any(|byte| *byte < 0x80);
    is_whole.then(|| read_number(input))
}
