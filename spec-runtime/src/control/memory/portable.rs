//! Memory as sysinfo reports it, for systems other than Linux.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, get_current_pid};

use super::Reading;

pub(super) fn reading() -> Reading {
    let mut system = System::new();
    system.refresh_memory();
    let resident = get_current_pid().ok().and_then(|own| {
        let memory = ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
        Some(system.process(own)?.memory())
    });
    Reading {
        total: Some(system.total_memory()),
        available: Some(system.available_memory()),
        resident,
        room: None,
    }
}
