//! How much memory this process has, and how much more it could get.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(not(target_os = "linux"), test))]
mod portable;

#[cfg(target_os = "linux")]
use linux::reading;
#[cfg(not(target_os = "linux"))]
use portable::reading;

/// The total memory to assume if the system doesn't report it.
const ASSUMED_TOTAL: u64 = 8 << 30;

/// What the system reports, in bytes.
#[derive(Debug, Default, PartialEq)]
struct Reading {
    total: Option<u64>,
    available: Option<u64>,
    resident: Option<u64>,
    /// The least room under any limit that applies to this process alone, or to its container.
    room: Option<u64>,
}

impl Reading {
    fn free(&self) -> u64 {
        // macOS compresses memory, and can then seem to have none free.
        let known = |bytes: Option<u64>| bytes.filter(|bytes| *bytes > 0);
        let machine = known(self.available).unwrap_or_else(|| {
            let half = known(self.total).unwrap_or(ASSUMED_TOTAL) / 2;
            half.saturating_sub(self.resident.unwrap_or(0))
        });
        machine.min(self.room.unwrap_or(u64::MAX))
    }
}

/// The bytes that this process could still get.
pub(crate) fn free() -> u64 {
    reading().free()
}

/// Caps `asked` at three quarters of what the process's hard limits allow a run that holds `held`
/// bytes. A user may overrule our estimate of free memory, but passing a hard limit is fatal.
pub(crate) fn within_hard_limits(asked: u64, held: u64) -> u64 {
    let most = reading().room.map(|room| room.saturating_add(held) / 4 * 3);
    most.map_or(asked, |most| asked.min(most))
}

/// The bytes that this process has in memory, if the system says.
pub(crate) fn resident() -> Option<u64> {
    reading().resident
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_machine_that_reports_nothing_free_is_taken_to_have_half() {
        let reading = |total| Reading {
            total,
            available: Some(0),
            resident: Some(1 << 30),
            room: None,
        };
        assert_eq!(reading(Some(16 << 30)).free(), 7 << 30);
        assert_eq!(reading(Some(0)).free(), 3 << 30);
        assert_eq!(Reading::default().free(), 4 << 30);
    }

    #[test]
    fn a_limit_that_is_used_up_leaves_nothing() {
        let reading = Reading {
            available: Some(1 << 30),
            room: Some(0),
            ..Reading::default()
        };
        assert_eq!(reading.free(), 0);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn both_readers_agree_on_this_machine() {
        let (ours, theirs) = (linux::reading(), portable::reading());
        assert_eq!(ours.total, theirs.total);
        for resident in [ours.resident, theirs.resident] {
            assert!(resident > Some(1 << 20) && resident < ours.total);
        }
    }
}
