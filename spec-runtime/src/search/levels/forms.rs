//! Beginning a search with packed states, and changing their form between rounds.

use super::{Search, begin_round};
use crate::control::{CheckError, Stop};
use crate::search::disk::Disk;
use crate::search::packed::{Form, Width, from_bytes, identity, with_width};

impl Search<'_, '_> {
    /// Finds the initial states and keeps them packed, if the expanders can.
    pub(super) fn start_packed(&mut self) -> bool {
        let monitor = self.shared.monitor;
        let expander = self.workers[0].expander.packed();
        let started = expander
            .filter(|_| self.peers.is_none())
            .and_then(|expander| {
                let started = expander.start_packed(&|| monitor.is_stopped())?;
                Some((started, expander.wanted_form()))
            });
        let Some(((states, largest), Form::Packed(width))) = started else {
            self.stop_packing(&[]);
            return false;
        };
        self.largest_initial = largest;
        monitor.set_packed(true);
        self.widen(width);
        let packing = self.packing_size();
        monitor.allocate(self.expanders_size());
        begin_round(&self.store, &self.shared, packing);
        with_width!(width, W => self.workers[0].start_packed::<W>(&states, &self.shared));
        true
    }

    fn expanders_size(&self) -> usize {
        self.workers.iter().map(|it| it.expander.memory()).sum()
    }

    /// What a packed search holds beside its levels and its trail.
    pub(super) fn packing_size(&self) -> usize {
        match self.shared.form {
            Form::Packed(_) => self.shared.visited.size() + self.expanders_size(),
            Form::Bytes => 0,
        }
    }

    /// Changes to the form that the expanders need, and that there is memory for.
    pub(super) fn settle_form(&mut self) -> Result<(), CheckError> {
        let (monitor, visited) = (self.shared.monitor, self.shared.visited);
        let expanders = self.workers.iter_mut().flat_map(|it| it.expander.packed());
        let Some(wanted) = expanders.map(|it| it.wanted_form()).max() else {
            return Ok(());
        };
        let wanted = wanted.max(self.shared.form);
        let growth = visited.size_as(wanted).saturating_sub(visited.size());
        let held = self.store.held() + self.packing_size() + growth;
        let room = self.store.disk.as_ref().map(Disk::room);
        let must_spill = room.is_some_and(|room| held > room / 8 * 7);
        if monitor.is_stopped() && !must_spill {
            return Ok(());
        }
        let fits = !must_spill && monitor.allocate(growth) && !monitor.must_unpack();
        if !must_spill {
            monitor.free(growth);
        }
        match wanted {
            Form::Packed(width) if fits => self.widen(width),
            _ => self.unpack()?,
        }
        Ok(())
    }

    fn widen(&mut self, width: Width) {
        let visited = self.shared.visited;
        if std::mem::replace(&mut self.shared.form, Form::Packed(width)) != Form::Packed(width) {
            let size = visited.size();
            visited.pack(width);
            self.shared.monitor.resize(size, visited.size());
        }
    }

    /// Turns the table into one of fingerprints, and the levels into bytes.
    pub(super) fn unpack(&mut self) -> Result<(), CheckError> {
        let before = self.expanders_size();
        let (shared, store) = (&mut self.shared, &mut self.store);
        let (monitor, packing) = (shared.monitor, shared.visited.size());
        let (Some(expander), Form::Packed(width)) =
            (self.workers[0].expander.packed(), shared.form)
        else {
            return Ok(());
        };
        expander.catch_up(width);
        store.admit(shared)?;
        let (has_disk, keeps_identities) = (store.disk.is_some(), expander.keeps_identities());
        let (mut bytes, mut fingerprints, mut renamed) = (Vec::new(), Vec::new(), Vec::new());
        monitor.free(before);
        monitor.set_packed(false);
        let is_done = shared.visited.unpack(&mut |state| {
            bytes.clear();
            expander.unpack(state, &mut bytes);
            let fingerprint = shared.identities.of(&bytes);
            monitor.allocate(shared.identities.take_allocated());
            fingerprints.extend(has_disk.then_some(fingerprint));
            renamed.extend(keeps_identities.then(|| (identity(state), fingerprint)));
            // A checkpoint is worth waiting for.
            (has_disk || !monitor.is_stopped()).then_some(fingerprint)
        });
        if !is_done {
            return Ok(());
        }
        shared.form = Form::Bytes;
        monitor.resize(packing, shared.visited.size());
        if let Some(disk) = &mut store.disk {
            disk.deduplicate(fingerprints, shared.visited)?;
        }
        store.recode(shared, &mut |state, out| {
            expander.unpack(&from_bytes(state), out)
        })?;
        renamed.sort_unstable();
        self.stop_packing(&renamed);
        monitor.allocate(self.expanders_size());
        Ok(())
    }

    /// `renamed` has each state's old identity and its new one, in ascending order.
    pub(super) fn stop_packing(&mut self, renamed: &[(u64, u64)]) {
        let rename = |old: u64| {
            let found = renamed.binary_search_by_key(&old, |pair| pair.0);
            found.map_or(0, |index| renamed[index].1)
        };
        let expanders = self.workers.iter_mut().flat_map(|it| it.expander.packed());
        expanders.for_each(|expander| expander.stop_packing(&rename));
    }

    /// Keeps some states of this level, as bytes.
    pub(super) fn take_sample(&mut self) -> Result<(), Stop> {
        self.sample = self.store.sample().map_err(Stop::Error)?;
        if let (Some(expander), Form::Packed(width)) =
            (self.workers[0].expander.packed(), self.shared.form)
        {
            let size = expander.memory();
            expander.catch_up(width);
            self.shared.monitor.resize(size, expander.memory());
            for state in &mut self.sample {
                expander.unpack(&from_bytes(&std::mem::take(state)), state);
            }
        }
        Ok(())
    }
}
