//! Waiting for what another process does, without hanging the run if it never happens.

/// Asks until the condition holds. After a minute it fails, and quotes the condition.
macro_rules! wait_until {
    ($condition:expr) => {{
        let deadline = std::time::Instant::now() + std::time::Duration::from_secs(60);
        while !$condition {
            assert!(
                std::time::Instant::now() < deadline,
                "never came true: {}",
                stringify!($condition)
            );
        }
    }};
}
pub(crate) use wait_until;
