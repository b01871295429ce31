//! mimalloc, behind a small buffer. Setting up its heap costs more than all of a hook's work, so a
//! run that fits in the buffer never does.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::UnsafeCell;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mimalloc::MiMalloc;

/// A long run loses this much, since no part of the buffer is used twice.
const BUFFER_BYTES: usize = 256 << 10;

pub struct Allocator {
    buffer: UnsafeCell<[u8; BUFFER_BYTES]>,
    used: AtomicUsize,
}

// SAFETY: `used` gives each byte of the buffer to one caller only.
unsafe impl Sync for Allocator {}

impl Allocator {
    pub const fn new() -> Self {
        Self { buffer: UnsafeCell::new([0; BUFFER_BYTES]), used: AtomicUsize::new(0) }
    }

    /// Zeroed, as it was never used.
    fn take(&self, layout: Layout) -> Option<*mut u8> {
        let buffer = self.buffer.get().cast::<u8>();
        let padding = |used: usize| (buffer.addr() + used).wrapping_neg() & (layout.align() - 1);
        let end = |used: usize| {
            (used + padding(used)).checked_add(layout.size()).filter(|end| *end <= BUFFER_BYTES)
        };
        let used = self.used.fetch_update(Relaxed, Relaxed, end).ok()?;
        Some(buffer.wrapping_add(used + padding(used)))
    }

    fn holds(&self, block: *mut u8) -> bool {
        block.addr().wrapping_sub(self.buffer.get().addr()) < BUFFER_BYTES
    }
}

// SAFETY: a block is either an aligned part of the buffer that nobody else gets, or mimalloc's, and
// its address tells which.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.take(layout).unwrap_or_else(|| unsafe { MiMalloc.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        self.take(layout).unwrap_or_else(|| unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !self.holds(block) {
            unsafe { MiMalloc.dealloc(block, layout) }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !self.holds(block) {
            return unsafe { MiMalloc.realloc(block, layout, size) };
        }
        let moved = unsafe { self.alloc(Layout::from_size_align_unchecked(size, layout.align())) };
        if !moved.is_null() {
            unsafe { ptr::copy_nonoverlapping(block, moved, layout.size().min(size)) };
        }
        moved
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_keep_their_bytes_in_the_buffer_and_past_it() {
        static ALLOCATOR: Allocator = Allocator::new();
        let work = |seed: u64| {
            let mut random = fastrand::Rng::with_seed(seed);
            let bytes = |block: *mut u8, size| unsafe { std::slice::from_raw_parts(block, size) };
            let mut blocks = Vec::new();
            for _ in 0..500 {
                let (size, align) = (random.usize(1..1000), 1 << random.u32(..9));
                let (new_size, mark) = (random.usize(1..1000), random.u8(1..));
                let layout = Layout::from_size_align(size, align).unwrap();
                let first = unsafe { ALLOCATOR.alloc_zeroed(layout) };
                assert!(bytes(first, size).iter().all(|byte| *byte == 0));
                unsafe { first.write_bytes(mark, size) };
                let block = unsafe { ALLOCATOR.realloc(first, layout, new_size) };
                assert_eq!((first.addr() % align, block.addr() % align), (0, 0));
                blocks.push((block, size.min(new_size), new_size, align, mark));
            }
            let held = blocks.iter().filter(|it| ALLOCATOR.holds(it.0)).count();
            for (block, kept, size, align, mark) in blocks {
                assert!(bytes(block, kept).iter().all(|byte| *byte == mark));
                unsafe { ALLOCATOR.dealloc(block, Layout::from_size_align(size, align).unwrap()) };
            }
            held
        };
        let threads = [1, 2].map(|seed| std::thread::spawn(move || work(seed)));
        let held: usize = threads.map(|thread| thread.join().unwrap()).iter().sum();
        assert!((1..1000).contains(&held), "{held} blocks were in the buffer");
    }
}
