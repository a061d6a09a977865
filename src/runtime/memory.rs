//! Memory that runs out ends the program with a message, where Rust would abort it.

use super::last_resort::{Shortage, give_up};
use std::alloc::{GlobalAlloc, Layout, System};

/// The system's allocator, but for what happens when it fails.
pub struct Allocator;

#[inline]
fn or_give_up(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { give_up(Shortage::Memory) } else { memory }
}

// SAFETY: every call goes to `System` unchanged, and `give_up` neither allocates nor unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_give_up(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_give_up(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        or_give_up(unsafe { System.realloc(memory, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
