//! The file that waits to be imported. A workspace has one at most.

use std::sync::Arc;

use carryover_kernel::{Result, Sql, Tx};
use sqlx::types::Json;

use crate::import::{Contents, Preview};

pub async fn preview(tx: &mut Tx) -> Result<Option<Preview>> {
    let query = Sql::new("SELECT preview FROM pursuit_uploads WHERE workspace_id = $1");
    Ok(tx.value::<Json<Preview>>(query).await?.map(|preview| preview.0))
}

/// Removes it, unless the transaction is then rolled back.
pub async fn take(tx: &mut Tx) -> Result<Option<(Preview, Contents)>> {
    let delete =
        "DELETE FROM pursuit_uploads WHERE workspace_id = $1 RETURNING preview, content, workbook";
    let row: Option<(Json<Preview>, String, Option<Vec<u8>>)> =
        tx.optional(Sql::new(delete)).await?;
    Ok(row.map(|(Json(preview), text, workbook)| {
        (preview, workbook.map_or(Contents::Text(text.into()), |it| Contents::Workbook(it.into())))
    }))
}

/// Its preview must follow in the same transaction.
pub async fn put_file(tx: &mut Tx, contents: Contents) -> Result<()> {
    let (text, workbook) = match contents {
        Contents::Text(text) => (text, None),
        Contents::Workbook(bytes) => (Arc::default(), Some(bytes)),
    };
    let upsert = Sql::new(
        "INSERT INTO pursuit_uploads (workspace_id, preview, content, workbook) VALUES ($1, 'null', $2, $3)
         ON CONFLICT (workspace_id) DO UPDATE SET content = $2, workbook = $3",
    );
    tx.execute(upsert.bind(text).bind(workbook)).await
}

pub fn put_preview(tx: &mut Tx, preview: &Preview) {
    let update = Sql::new("UPDATE pursuit_uploads SET preview = $2 WHERE workspace_id = $1");
    tx.stage(update.bind(Json(preview.clone())));
}
