use std::collections::HashSet;

use carryover_kernel::Zone;

use super::import::{Answers, Contents, Context};

pub fn tenders(text: &str) {
    read(&Contents::Text(text.to_owned().into()));
}

pub fn workbook(bytes: &[u8]) {
    read(&Contents::Workbook(bytes.to_vec().into()));
}

fn read(contents: &Contents) {
    let context = Context {
        file_name: "tenders".into(),
        zone: Zone::named(Some("Europe/London")),
        usual_currency: None,
        answers: Answers::default(),
        remembered: Default::default(),
    };
    if let Ok(reading) = contents.read(&context) {
        let mut keys = HashSet::new();
        assert!(reading.notices.iter().all(|notice| keys.insert(&notice.key)));
    }
}
