//! An export as it arrives.

use carryover_kernel::{Call, Kind, Refusal, Result, Spool};

use crate::workspace::Options;

pub struct Upload {
    pub(super) file: Spool,
    limit: usize,
}

impl Upload {
    pub fn begin(call: &Call, options: &Options, declared_size: Option<usize>) -> Result<Self> {
        if declared_size > Some(options.import_limit) {
            return Err(Self::too_large(options.import_limit));
        }
        Ok(Self { file: call.spool(), limit: options.import_limit })
    }

    pub fn too_large(limit: usize) -> Refusal {
        let message = format!(
            "The file is over this server's limit of {} MB, so nothing was imported. Its operator can raise CARRYOVER_IMPORT_LIMIT_MB.",
            limit / (1024 * 1024)
        );
        Refusal::new(Kind::TooLarge, "too_large", message).with("limit", limit)
    }

    pub async fn take(&mut self, chunk: &[u8]) -> Result<()> {
        if self.file.size().saturating_add(chunk.len()) > self.limit {
            return Err(Self::too_large(self.limit));
        }
        self.file.put(chunk).await
    }
}
