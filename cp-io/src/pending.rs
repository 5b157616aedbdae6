//! Output that is not yet sent. It is shared, so that it can be sent while the solution holds its
//! `&mut Writer`: before the reader waits, and when any thread ends the program.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::{cell::Cell, io, slice};

pub struct Pending {
    /// The first `length` are not yet sent.
    cells: Vec<Cell<u8>>,
    length: AtomicUsize,
    /// The first write that failed. Nothing is sent after it. Whoever sends holds this lock.
    pub outcome: Mutex<io::Result<()>>,
}

// SAFETY: one thread appends, and writes only beyond `length`. `send` reads only before `length`,
// which only it lowers, under the lock and once it is done reading.
unsafe impl Sync for Pending {}

impl Pending {
    pub fn new(capacity: usize) -> Arc<Self> {
        let cells = vec![Cell::new(0); capacity];
        Arc::new(Self { cells, length: 0.into(), outcome: Ok(()).into() })
    }

    /// Lets `write` use the next `size` bytes, and keeps as many as it says. Tells whether there
    /// was room.
    ///
    /// # Safety
    ///
    /// All calls come from one thread, and `write` neither appends nor gives more than `size`.
    #[inline]
    pub unsafe fn append(&self, size: usize, write: impl FnOnce(&mut [u8]) -> usize) -> bool {
        let start = self.length.load(Ordering::Acquire);
        let Some(room) = self.cells.get(start..start + size) else { return false };
        let length = write(slice::from_raw_parts_mut(room.as_ptr() as *mut u8, size));
        self.length.store(start + length, Ordering::Release);
        true
    }

    /// Sends what is pending, and then `last`, which so needs no copy however long it is. If `last`
    /// is empty, the stream is flushed instead.
    #[cold]
    pub fn send(&self, stream: &mut dyn io::Write, last: &[u8]) -> MutexGuard<'_, io::Result<()>> {
        let mut outcome = self.outcome.lock().unwrap();
        let held = &self.cells[..self.length.load(Ordering::Acquire)];
        // SAFETY: a `Cell<u8>` is a byte, and nothing writes to these while the lock is held.
        let held = unsafe { slice::from_raw_parts(held.as_ptr().cast(), held.len()) };
        if outcome.is_ok() && !held.is_empty() {
            *outcome = stream.write_all(held);
        }
        if outcome.is_ok() {
            *outcome = if last.is_empty() { stream.flush() } else { stream.write_all(last) };
        }
        self.length.store(0, Ordering::Release);
        outcome
    }
}
