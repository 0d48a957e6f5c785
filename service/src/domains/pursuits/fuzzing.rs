use std::collections::HashSet;

use super::import::{self, Answers, Context};
use crate::kernel::Zone;

pub fn tenders(text: &str) {
    let context = Context {
        file_name: "tenders".into(),
        zone: Zone::named(Some("Europe/London")),
        usual_currency: None,
        answers: Answers::default(),
    };
    if let Ok(reading) = import::read(text, &context) {
        let mut keys = HashSet::new();
        assert!(reading.notices.iter().all(|notice| keys.insert(&notice.key)));
    }
}
