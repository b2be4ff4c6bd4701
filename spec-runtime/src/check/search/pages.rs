//! Huge pages for the table, whose random probes otherwise miss the TLB nearly every time.
//!
//! This is the crate's only `unsafe`.

#![allow(unsafe_code)]

/// An empty vector whose room the kernel is asked to back with huge pages. It may decline.
pub(super) fn with_capacity<T>(capacity: usize) -> Vec<T> {
    let mut vector = Vec::with_capacity(capacity);
    advise(vector.spare_capacity_mut());
    vector
}

#[cfg(target_os = "linux")]
fn advise<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within `memory`, and this advice changes how it is backed, never
        // what it holds. A failure leaves ordinary pages, so the result doesn't matter.
        unsafe {
            libc::madvise(
                start.wrapping_add(skipped).cast(),
                length,
                libc::MADV_HUGEPAGE,
            )
        };
    }
}

#[cfg(not(target_os = "linux"))]
fn advise<T>(_: &mut [T]) {}

#[cfg(test)]
mod tests {
    use oorandom::Rand32;

    #[test]
    fn advice_leaves_any_range_and_its_neighbours_as_they_were() {
        let original: Vec<u32> = (0..3 << 20).collect();
        let (mut memory, mut random) = (original.clone(), Rand32::new(5));
        for _ in 0..50 {
            let start = random.rand_range(0..original.len() as u32);
            let end = random.rand_range(start..original.len() as u32 + 1);
            super::advise(&mut memory[start as usize..end as usize]);
            assert!(memory == original, "after {start}..{end}");
        }
    }
}
