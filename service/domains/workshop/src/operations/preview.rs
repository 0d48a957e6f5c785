//! How a pasted guide would be read, before anything is saved.

use carryover_kernel::text::counted;
use carryover_kernel::{Call, Reply, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rules::{Adjustment, Guide, Reading, check_step_count};

#[derive(Deserialize, JsonSchema)]
pub struct Preview {
    /// The guide, as it was pasted.
    #[schemars(extend("contentMediaType" = "text/markdown"))]
    pub steps: String,
    /// In order, each with a piece's number: "join 7" adds that step to the one before, "split 12" starts a step there, "drop 3" leaves a step out.
    pub adjustments: Option<Vec<Adjustment>>,
}

impl Preview {
    pub fn reading(&self) -> Result<Reading> {
        let adjustments = self.adjustments.as_deref().unwrap_or_default();
        let reading = Guide::read(&self.steps).adjusted(adjustments)?.reading();
        check_step_count("steps", &reading.steps).map(|()| reading)
    }
}

pub async fn preview_steps(_: &mut Call, input: Preview) -> Result<Reply<Reading>> {
    let reading = input.reading()?;
    let summary =
        format!("That makes {}; nothing is saved yet.", counted(reading.steps.len(), "step"));
    Ok(Reply::new(summary, reading))
}
