//! Checks that the ledger and the receipts are as they were written.

use std::collections::HashMap;

use carryover_kernel::text::{counted, named, quoted};
use carryover_kernel::{Result, Tx};
use schemars::JsonSchema;
use serde::Serialize;

use super::rules::{Head, standing_of_name, verify};
use super::store::{custody, permits};

const ENTRIES_PER_READ: i64 = 2000;

#[derive(Serialize, JsonSchema)]
pub struct Audit {
    pub intact: bool,
    /// The first thing that is wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    pub head: Head,
}

impl Audit {
    pub async fn of(tx: &mut Tx, head: &Head) -> Result<Self> {
        let fault = first_fault(tx, head).await?;
        Ok(Self { intact: fault.is_none(), fault, head: head.clone() })
    }

    /// A sentence without its full stop.
    /// `name` is what the reader calls the ledger.
    pub fn finding(&self, name: &str) -> String {
        match &self.fault {
            Some(fault) => format!("The {name} has been altered: {fault}"),
            None => format!("The {name} is intact, and agrees with every signed receipt"),
        }
    }
}

/// Someone who can write to the database can hash a whole new chain. The receipts show that up.
async fn first_fault(tx: &mut Tx, head: &Head) -> Result<Option<String>> {
    let (mut signed, mut unsound) = (HashMap::new(), None);
    permits::for_each_receipt(tx, |file| match verify(file, None) {
        Ok(receipt) => drop(signed.insert(receipt.custody.entries, receipt.custody)),
        Err(problem) => drop(unsound.get_or_insert(problem)),
    })
    .await?;
    if let Some(problem) = unsound {
        return Ok(Some(format!("a stored receipt {problem}")));
    }
    let (mut walked, mut after) = (Head::default(), None);
    loop {
        let links = custody::oldest(tx, after, ENTRIES_PER_READ).await?;
        let Some(last) = links.last() else { break };
        after = Some(last.number);
        for link in &links {
            if !walked.follow(link) {
                return Ok(Some(format!("entry {} is changed or missing", walked.entries + 1)));
            }
            if signed.remove(&walked.entries).is_some_and(|signed| signed != walked) {
                return Ok(Some(format!(
                    "the entries up to {} are not those that a receipt signed",
                    link.number
                )));
            }
        }
    }
    let is_whole = walked == *head && signed.is_empty();
    Ok((!is_whole).then(|| format!("it does not end as it should after entry {}", walked.entries)))
}

/// What a receipt's file attests. The error completes a sentence that begins with the file's name.
pub fn verify_receipt(file: &str, public_key: Option<&str>) -> Result<String, String> {
    let receipt = verify(file, public_key)?;
    let (terms, approval) = (&receipt.terms, &receipt.approval);
    let signer = match public_key {
        Some(_) => "It is signed by the key that you gave.".into(),
        None => format!(
            "It fits the key that it names itself, {}.\nAnyone can make such a key, so this does not \
             yet show who signed it. Pass the workspace's own with --public-key.",
            receipt.public_key
        ),
    };
    Ok(format!(
        "Valid receipt: {} for {}, issued {}.\nApproved by {} ({}).\n{signer}",
        counted(terms.hours, "hour"),
        named(&terms.tender.title, receipt.sample),
        receipt.issued_at.format("%Y-%m-%d %H:%M UTC"),
        quoted(&approval.reviewer),
        standing_of_name(approval.reviewer_verified),
    ))
}
