//! Keeps bytes in memory while there is room, and after that in a file without a name.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

use crate::{explain, lock};

/// The room that all stores of a run share.
pub struct Memory {
    room: AtomicUsize,
    scratch: PathBuf,
}

/// Each program has its own, so that its disk space comes back when it ends or fails.
pub struct Store {
    memory: Arc<Memory>,
    file: Mutex<Weak<Mutex<File>>>,
}

pub struct Blob {
    place: Place,
    memory: Arc<Memory>,
}

enum Place {
    Memory(Box<[u8]>),
    Disk { file: Arc<Mutex<File>>, offset: u64, len: usize },
}

impl Memory {
    pub fn new(bytes: usize, scratch: &Path) -> Arc<Memory> {
        Arc::new(Memory { room: AtomicUsize::new(bytes), scratch: scratch.to_owned() })
    }
}

impl Store {
    pub fn new(memory: &Arc<Memory>) -> Store {
        Store { memory: memory.clone(), file: Mutex::default() }
    }

    pub fn keep(&self, bytes: &[u8]) -> io::Result<Blob> {
        let memory = self.memory.clone();
        let place = match memory.room.try_update(Relaxed, Relaxed, |room| room.checked_sub(bytes.len())) {
            Ok(_) => Place::Memory(bytes.into()),
            Err(_) => self.spill(bytes).map_err(explain("cannot write scratch data in", &memory.scratch))?,
        };
        Ok(Blob { place, memory })
    }

    fn spill(&self, bytes: &[u8]) -> io::Result<Place> {
        let mut current = lock(&self.file);
        let file = match current.upgrade() {
            Some(file) => file,
            None => {
                std::fs::create_dir_all(&self.memory.scratch)?;
                Arc::new(Mutex::new(tempfile::tempfile_in(&self.memory.scratch)?))
            }
        };
        *current = Arc::downgrade(&file);
        let mut writer = lock(&file);
        let offset = writer.seek(SeekFrom::End(0))?;
        writer.write_all(bytes)?;
        Ok(Place::Disk { file: file.clone(), offset, len: bytes.len() })
    }
}

impl Blob {
    pub fn len(&self) -> usize {
        match &self.place {
            Place::Memory(bytes) => bytes.len(),
            Place::Disk { len, .. } => *len,
        }
    }

    pub fn read(&self) -> io::Result<Cow<'_, [u8]>> {
        match &self.place {
            Place::Memory(bytes) => Ok(Cow::Borrowed(bytes)),
            Place::Disk { file, offset, len } => {
                let (mut bytes, mut file) = (vec![0; *len], lock(file));
                let read = file.seek(SeekFrom::Start(*offset)).and_then(|_| file.read_exact(&mut bytes));
                read.map_err(explain("cannot read scratch data in", &self.memory.scratch))?;
                Ok(Cow::Owned(bytes))
            }
        }
    }
}

impl Drop for Blob {
    fn drop(&mut self) {
        if let Place::Memory(bytes) = &self.place {
            self.memory.room.fetch_add(bytes.len(), Relaxed);
        }
    }
}
