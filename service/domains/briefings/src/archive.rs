//! Briefings in a workspace's export. Leases and links stay behind, so a runner takes over afresh.

use carryover_kernel::archive::{Archive, table};
use carryover_kernel::{Digest, Revision, Timestamp};
use uuid::Uuid;

use super::rules::{Choices, Composition, Section, SourceId, Status, Version, Work};

pub fn archive() -> Archive {
    let tables = vec![
        table!(briefing_sources by id { id: SourceId, version: Version, sample: bool, made: Uuid })
            .real_if("NOT sample"),
        table!(briefing_source_versions by source_id, version {
            source_id: SourceId, version: Version, title: String, text: String, hash: Digest,
            required_labels: Vec<String>, verbatim: bool, saved_at: Timestamp,
        })
        .dependent()
        .optional::<Choices>("choices"),
        table!(briefings by id {
            id: Uuid, title: String, revision: Revision, status: Status, sample: bool, touched_at: Timestamp,
        })
        .cleaned("work", |work: Work| Ok(Work { lease: None, former_leases: Vec::new(), ..work })),
        table!(briefing_uses by briefing_id, source_id {
            briefing_id: Uuid, source_id: SourceId, section: Option<Section>,
        })
        .dependent(),
        table!(briefing_drafts by briefing_id, digest {
            briefing_id: Uuid, digest: Digest, title: String, text: String, sections: Vec<Section>,
        })
        .dependent(),
        table!(briefing_draft_parts by briefing_id, digest, place {
            briefing_id: Uuid, digest: Digest, place: i32, source_id: SourceId, section: Section, text: String,
        })
        .dependent()
        .optional_table(),
        table!(briefing_compositions by briefing_id { briefing_id: Uuid, composition: Composition })
        .dependent()
            .optional_table(),
    ];
    Archive { left_out: &[("briefing_links", "they are credentials")], ..Archive::of(tables) }
}
