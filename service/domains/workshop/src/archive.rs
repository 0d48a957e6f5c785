//! Workshop in a workspace's export. All of it travels.

use carryover_kernel::archive::{Archive, table};
use carryover_kernel::{Revision, Timestamp};
use uuid::Uuid;

use super::rules::{Checkpoint, Part, Status, Step};

pub fn archive() -> Archive {
    Archive::of(vec![
        table!(workshop_projects by id {
            id: Uuid, title: String, revision: Revision, status: Status, steps: Vec<Step>,
            steps_done: u32, checkpoint: Option<Checkpoint>, parts_total: u32, archived: bool,
            sample: bool, created_at: Timestamp, touched_at: Timestamp,
        })
        .optional::<String>("about")
        .optional::<String>("pasted")
        .optional::<u32>("photos_total")
        .real_if("NOT sample"),
        table!(workshop_parts by project_id, id {
            project_id: Uuid, id: Uuid, name: String, name_key: String, location: String, quantity: u32,
        })
        .dependent()
        .optional::<Uuid>("step_id"),
        table!(workshop_fitted_parts by project_id, step_id {
            project_id: Uuid, step_id: Uuid, parts: Vec<Part>,
        })
        .dependent()
        .optional_table(),
        table!(workshop_photos by id {
            id: Uuid, project_id: Uuid, step_id: Uuid, part: Option<String>, on_pause_note: bool,
            caption: Option<String>, at: Timestamp,
        })
        .dependent()
        .binary("image")
        .binary("thumbnail")
        .optional_table(),
        table!(workshop_notes by project_id, id {
            project_id: Uuid, id: Uuid, step_id: Option<Uuid>, text: String, at: Timestamp,
        })
        .dependent(),
    ])
}
