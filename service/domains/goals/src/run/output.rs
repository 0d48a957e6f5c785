//! What a check prints: all of it for the person, and its end for the goal.

use std::collections::VecDeque;
use std::io::Write;

use lazy_regex::regex_replace_all;
use tokio::io::{AsyncRead, AsyncReadExt};

const BYTES_KEPT: usize = 16 * 1024;

#[derive(Default)]
pub struct Tail(VecDeque<u8>);

impl Tail {
    /// Passes everything on to this program's own output, until the source ends.
    pub async fn follow(&mut self, source: &mut (impl AsyncRead + Unpin)) {
        let mut chunk = Vec::with_capacity(BYTES_KEPT);
        while source.read_buf(&mut chunk).await.is_ok_and(|read| read > 0) {
            // Nobody may be reading, and that is no reason to stop.
            let _ = std::io::stdout().write_all(&chunk);
            self.0.extend(chunk.drain(..));
            self.0.drain(..self.0.len().saturating_sub(BYTES_KEPT));
        }
    }

    /// The last so many characters, without colours or other control codes.
    pub fn text(mut self, most: usize) -> String {
        let text = String::from_utf8_lossy(self.0.make_contiguous());
        let plain = regex_replace_all!(r"\x1b\[[0-?]*[ -/]*[@-~]|[\p{Cc}&&[^\n\t]]", &text, "");
        let plain = plain.trim();
        match plain.char_indices().rev().nth(most) {
            None => plain.into(),
            Some((start, _)) => {
                let end = plain.get(start..).unwrap_or_default();
                format!("…\n{}", end.split_once('\n').map_or(end, |(_, whole_lines)| whole_lines))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_whole_lines_are_kept_and_as_plain_text() {
        let tail = |bytes: &[u8], most| Tail(bytes.to_vec().into()).text(most);
        assert_eq!(tail(b"\x1b[1;31mFAIL\x1b[0m \xff\0\r\n", 99), "FAIL \u{fffd}");
        assert_eq!(tail("one\ntwö\nthree\n".as_bytes(), 10), "…\ntwö\nthree");
    }
}
