//! A number of bytes that requests share.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// Bytes of a [`Budget`], given back when this is dropped.
pub type Reserved = OwnedSemaphorePermit;

pub struct Budget {
    kibibytes: Arc<Semaphore>,
    pub bytes: usize,
}

impl Budget {
    pub fn new(bytes: usize) -> Self {
        let kibibytes = (bytes / 1024).clamp(1, u32::MAX as usize);
        Self { kibibytes: Arc::new(Semaphore::new(kibibytes)), bytes: kibibytes * 1024 }
    }

    /// Waits in order of asking. Whoever asks for more than there is gets all of it.
    pub async fn reserve(&self, bytes: usize) -> Reserved {
        let reserved = self.kibibytes.clone().acquire_many_owned(self.permits(bytes)).await;
        reserved.expect("the semaphore is never closed")
    }

    pub fn try_reserve(&self, bytes: usize) -> Option<Reserved> {
        self.kibibytes.clone().try_acquire_many_owned(self.permits(bytes)).ok()
    }

    /// Says whether it could, without waiting.
    pub fn try_resize(&self, reserved: &mut Reserved, bytes: usize) -> bool {
        let (wanted, held) = (self.permits(bytes) as usize, reserved.num_permits());
        if wanted <= held {
            return reserved.split(held - wanted).is_some();
        }
        self.try_reserve((wanted - held) * 1024).map(|more| reserved.merge(more)).is_some()
    }

    fn permits(&self, bytes: usize) -> u32 {
        bytes.min(self.bytes).div_ceil(1024) as u32
    }
}
