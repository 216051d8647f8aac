//! Reads the lines of the log file, from either end, without keeping a writer waiting.
//!
//! Lines are bytes, because a torn one may not be valid UTF-8.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant};

const LOCK_TIMEOUT: Duration = Duration::from_secs(5);
const BLOCK_BYTES: usize = 64 * 1024;

pub(super) fn wait_for_lock(try_lock: impl Fn() -> Result<(), TryLockError>) -> io::Result<()> {
    let started = Instant::now();
    loop {
        match try_lock() {
            Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_TIMEOUT => {
                std::thread::sleep(Duration::from_millis(2))
            }
            Err(TryLockError::WouldBlock) => return Err(io::Error::other("another program keeps it locked")),
            result => return Ok(result?),
        }
    }
}

/// The log as it was when it was opened. Lines are only ever appended, so that part stays as it is.
pub(super) struct Snapshot {
    file: File,
    length: u64,
}

impl Snapshot {
    pub fn open(path: &Path) -> io::Result<Self> {
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut snapshot = Self { file: File::open(path)?, length: 0 };
        snapshot.length = snapshot.locked(|file| Ok(file.metadata()?.len()))?;
        Ok(snapshot)
    }

    /// The lock keeps out a line that is half written. On systems with mandatory locks, a writer would also make a
    /// read without it fail.
    fn locked<T>(&self, work: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
        wait_for_lock(|| self.file.try_lock_shared())?;
        let result = work(&self.file);
        // Under Wine this reports a failure. At worst the lock lasts until the file is closed.
        let _ = self.file.unlock();
        result
    }

    pub fn oldest_first(self) -> impl Iterator<Item = io::Result<Vec<u8>>> {
        let length = self.length;
        BufReader::with_capacity(BLOCK_BYTES, self.take(length)).split(b'\n')
    }

    pub fn newest_first(self) -> impl Iterator<Item = io::Result<Vec<u8>>> {
        let length = self.length;
        Backwards::new(self, length)
    }
}

impl Read for Snapshot {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.locked(|mut file| file.read(buffer))
    }
}

impl Seek for Snapshot {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}

/// Gives the lines of the first `length` bytes from the last to the first, each without its line break.
pub(super) struct Backwards<R> {
    source: R,
    /// Where `unread` begins in the source.
    start: u64,
    /// What was loaded and not yet given out. Unless the source ends in a torn line, it ends in a line break.
    unread: Vec<u8>,
}

impl<R: Read + Seek> Backwards<R> {
    pub fn new(source: R, length: u64) -> Self {
        Self { source, start: length, unread: Vec::new() }
    }

    fn previous_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        loop {
            let content = self.unread.strip_suffix(b"\n").unwrap_or(&self.unread);
            let line_start = content.iter().rposition(|byte| *byte == b'\n').map(|line_break| line_break + 1);
            if line_start.is_some() || self.start == 0 {
                let line = (!self.unread.is_empty()).then(|| content[line_start.unwrap_or(0)..].to_vec());
                self.unread.truncate(line_start.unwrap_or(0));
                return Ok(line);
            }
            let mut block = vec![0; self.start.min(BLOCK_BYTES.max(self.unread.len()) as u64) as usize];
            self.start -= block.len() as u64;
            self.source.seek(SeekFrom::Start(self.start))?;
            self.source.read_exact(&mut block)?;
            self.unread.splice(..0, block);
        }
    }
}

impl<R: Read + Seek> Iterator for Backwards<R> {
    type Item = io::Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.previous_line().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_directions_give_the_same_lines() {
        let long = "x".repeat(3 * BLOCK_BYTES);
        let at_block_edge = format!("a\n{}\n", "y".repeat(BLOCK_BYTES - 1));
        for content in ["", "\n", "a", "a\n", "\na\n\nb", &format!("a\n{long}\nb\n{long}"), &at_block_edge] {
            let forwards: Vec<_> = content.as_bytes().split(|byte| *byte == b'\n').collect();
            let forwards = forwards.strip_suffix(&[&b""[..]]).unwrap_or(&forwards);
            let backwards = Backwards::new(io::Cursor::new(content), content.len() as u64);
            assert!(
                backwards.map(|line| line.expect("a line")).eq(forwards.iter().rev().copied()),
                "{}",
                content.len()
            );
        }
    }

    #[test]
    fn a_reader_holds_no_lock_between_its_reads() {
        let log = tempfile::NamedTempFile::new().expect("a file");
        std::fs::write(&log, "a\nb\n").expect("its lines");
        let mut lines = Snapshot::open(log.path()).expect("a snapshot").newest_first();
        assert_eq!(lines.next().expect("a line").expect("its bytes"), b"b");
        log.as_file().try_lock().expect("the writer's lock");
    }
}
