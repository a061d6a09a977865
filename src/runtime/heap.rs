//! Sets up glibc's allocator for many small facts that are kept.

use super::Quota;
use std::hint::black_box;

/// The size of a thread's heap in glibc. Each starts at a multiple of it.
const HEAP: usize = 64 << 20;
/// How much a heap grows at a time. Each step takes a system call.
const STEP: usize = 1 << 20;
/// The start of each heap keeps small pages, so that a small target takes no more memory than it needs.
const IN_SMALL_PAGES: usize = 2 << 20;

fn set(option: libc::c_int, value: usize) {
    // SAFETY: no other thread is at work yet.
    unsafe { libc::mallopt(option, value as libc::c_int) };
}

/// Configures the allocator, and calls `start_pool` in between, since each thread gets its heap as it starts.
pub(super) fn tune(start_pool: impl FnOnce() -> bool) {
    // Left alone, glibc raises this as tables grow, and then never gives their old memory back: 5% more on Spark.
    set(libc::M_MMAP_THRESHOLD, 512 << 10);
    // It reserves a heap for each thread, which would soon use up `ulimit -v`.
    if Quota::AddressSpace.limit().is_some() {
        set(libc::M_ARENA_MAX, 1);
    }
    if Quota::AddressSpace.limit().or(Quota::Data.limit()).is_some() {
        start_pool();
    } else {
        // A huge page needs the first heaps to be whole from the start, and to stay so.
        set(libc::M_TOP_PAD, HEAP);
        set(libc::M_TRIM_THRESHOLD, HEAP);
        if start_pool() {
            rayon::broadcast(|_| ask_for_huge_pages());
        }
    }
    set(libc::M_TOP_PAD, STEP);
}

/// Asks for huge pages for the first heap of this thread. Without them, `check` on Spark takes 7% longer.
fn ask_for_huge_pages() {
    // A small block may be one that another thread allocated and this one freed.
    let mut in_the_heap = black_box(Vec::<u8>::with_capacity(4096));
    let heap = in_the_heap.as_mut_ptr().map_addr(|address| address / HEAP * HEAP);
    // SAFETY: this advice changes no contents, whatever lies at those addresses, and may be refused.
    unsafe { libc::madvise(heap.wrapping_add(IN_SMALL_PAGES).cast(), HEAP - IN_SMALL_PAGES, libc::MADV_HUGEPAGE) };
}
