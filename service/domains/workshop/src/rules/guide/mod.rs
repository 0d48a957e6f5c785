//! A pasted guide, read into the steps that its author wrote.
//!
//! The text becomes numbered pieces, a sentence each, and each piece gets a role. The person
//! corrects a reading by changing roles, so the text itself is never edited and nothing is lost.

mod headings;
mod list;
mod numbering;
mod outline;
#[cfg(test)]
mod tests;

use carryover_kernel::input::Pasted;
use carryover_kernel::{Refusal, Result};
use lazy_regex::{regex, regex_captures};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{LONGEST_STEP, Step, StepId, StepText};

pub struct Guide {
    pieces: Vec<Piece>,
}

struct Piece {
    text: String,
    role: Role,
    /// Its bullet or number, with the indent before that.
    lead: String,
    section: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Step,
    Detail,
    About,
    /// Goes on from the piece before, wherever that went.
    Rest,
    /// Was a step, and now belongs to the one before.
    Joined,
    Dropped,
}

/// "join 7", "split 12" or "drop 3", by the number of a piece.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "carryover_kernel::Text<20>", description = "")]
pub struct Adjustment(Role, usize);

#[derive(Default, Serialize, JsonSchema)]
pub struct Reading {
    pub about: Vec<Passage>,
    pub steps: Vec<ReadStep>,
}

#[derive(Serialize, JsonSchema)]
pub struct ReadStep {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    pub text: Passage,
    pub detail: Vec<Passage>,
}

/// A line, as its pieces.
#[derive(Serialize, JsonSchema)]
pub struct Passage {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub lead: String,
    pub pieces: Vec<Numbered>,
}

#[derive(Serialize, JsonSchema)]
pub struct Numbered {
    pub piece: usize,
    pub text: String,
}

/// What a project is started from.
pub struct Plan {
    pub steps: Vec<Step>,
    pub about: Option<String>,
    pub pasted: Option<String>,
}

impl Guide {
    pub fn read(text: &str) -> Self {
        let mut guide = Self { pieces: Vec::new() };
        if !outline::read(&numbering::spelled_out(text), &mut guide) {
            list::read(text, &mut guide);
        }
        guide
    }

    fn add(&mut self, role: Role, lead: &str, line: &str, section: Option<&str>) {
        let ends = regex!(r"\w{2}[)”]?[.!?] +\p{Lu}").find_iter(line);
        let starts = ends.filter_map(|end| Some(end.start() + end.as_str().rfind(' ')? + 1));
        let (mut role, mut start) = (role, 0);
        for end in starts.chain([line.len()]) {
            let text = line.get(start..end).unwrap_or_default().to_owned();
            let lead = if role == Role::Rest { "" } else { lead };
            self.pieces.push(Piece {
                text,
                role,
                lead: lead.into(),
                section: section.map(Into::into),
            });
            (role, start) = (Role::Rest, end);
        }
    }

    pub fn adjusted(mut self, adjustments: &[Adjustment]) -> Result<Self> {
        for (index, Adjustment(role, number)) in adjustments.iter().enumerate() {
            let fits = |piece: &Piece| match role {
                Role::Step => !matches!(piece.role, Role::Step | Role::Dropped),
                _ => piece.role == Role::Step,
            };
            let from = self.pieces.get_mut(number.wrapping_sub(1)..);
            let Some((piece, rest)) =
                from.and_then(<[_]>::split_first_mut).filter(|(it, _)| fits(it))
            else {
                let problem = "must join or drop a step's first piece, or split at any other";
                return Err(Refusal::invalid(&format!("adjustments[{index}]"), problem));
            };
            piece.role = *role;
            if *role == Role::Dropped {
                drop_rest_of_step(rest);
            }
        }
        Ok(self)
    }

    pub fn reading(&self) -> Reading {
        let mut reading = Reading::default();
        let mut is_in_about = true;
        for (piece, number) in self.pieces.iter().zip(1..) {
            let Piece { text, role, lead, section } = piece;
            let pieces = vec![Numbered { piece: number, text: text.clone() }];
            let passage = Passage { lead: lead.clone(), pieces };
            is_in_about = match role {
                Role::Dropped => continue,
                Role::Rest => is_in_about,
                _ => *role == Role::About,
            };
            match (role, reading.steps.last_mut().filter(|_| !is_in_about)) {
                (Role::Step, _) => {
                    let text = Passage { lead: String::new(), ..passage };
                    reading.steps.push(ReadStep {
                        section: section.clone(),
                        text,
                        detail: Vec::new(),
                    });
                }
                (_, Some(step)) => step.add(passage, *role),
                (_, None) => add_line(&mut reading.about, passage, *role == Role::Rest),
            }
        }
        reading
    }
}

/// An introduction or a list of tools that stands before the next step is no part of this one.
fn drop_rest_of_step(rest: &mut [Piece]) {
    let mut is_in_about = false;
    for piece in rest.iter_mut().take_while(|piece| piece.role != Role::Step) {
        is_in_about = piece.role == Role::About || is_in_about && piece.role == Role::Rest;
        if !is_in_about {
            piece.role = Role::Dropped;
        }
    }
}

fn add_line(lines: &mut Vec<Passage>, passage: Passage, runs_on: bool) {
    match lines.last_mut().filter(|_| runs_on) {
        Some(last) => last.pieces.extend(passage.pieces),
        None => lines.push(passage),
    }
}

impl ReadStep {
    /// What does not fit in the step itself goes on in its detail.
    fn add(&mut self, passage: Passage, role: Role) {
        let length =
            |it: &Passage| it.pieces.iter().map(|it| it.text.chars().count() + 1).sum::<usize>();
        let is_its_text = role != Role::Detail && self.detail.is_empty();
        if is_its_text && length(&self.text) + length(&passage) <= LONGEST_STEP {
            self.text.pieces.extend(passage.pieces);
        } else {
            add_line(&mut self.detail, passage, role == Role::Rest);
        }
    }
}

impl std::fmt::Display for Passage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut text = self.lead.clone();
        for piece in &self.pieces {
            text.push_str(&piece.text);
            if !text.ends_with(' ') {
                text.push(' ');
            }
        }
        f.write_str(text.trim_end())
    }
}

impl Plan {
    /// `field` is the input that the steps came in.
    pub fn of(
        steps: Pasted<StepText>,
        adjustments: &[Adjustment],
        field: &str,
        mut new_id: impl FnMut() -> StepId,
    ) -> Result<Self> {
        let text = match steps {
            Pasted::Text(text) => text,
            Pasted::List(_) if !adjustments.is_empty() => {
                return Err(Refusal::invalid(
                    "adjustments",
                    "apply only to steps given as one text",
                ));
            }
            Pasted::List(texts) => {
                let steps = texts.into_iter().map(|text| Step::new(new_id(), text)).collect();
                return Ok(Self { steps, about: None, pasted: None });
            }
        };
        let Reading { about, steps } = Guide::read(&text).adjusted(adjustments)?.reading();
        let step = |(index, ReadStep { section, text, detail }): (usize, ReadStep)| {
            let text = StepText::new(&text.to_string())
                .map_err(|problem| Refusal::invalid(&format!("{field}[{index}]"), problem))?;
            Ok(Step { detail: joined(&detail), section, ..Step::new(new_id(), text) })
        };
        let steps = steps.into_iter().enumerate().map(step).collect::<Result<_>>()?;
        Ok(Self { steps, about: joined(&about), pasted: Some(text) })
    }

    /// For steps that are added to a project, whose introduction stays with the first of them.
    pub fn into_steps(mut self) -> Vec<Step> {
        if let Some((about, first)) = self.about.zip(self.steps.first_mut()) {
            first.detail =
                Some([about].into_iter().chain(first.detail.take()).collect::<Vec<_>>().join("\n"));
        }
        self.steps
    }
}

fn joined(lines: &[Passage]) -> Option<String> {
    (!lines.is_empty()).then(|| lines.iter().map(Passage::to_string).collect::<Vec<_>>().join("\n"))
}

impl TryFrom<String> for Adjustment {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        const FORM: &str = "each of adjustments must be join, split or drop, and a piece's number";
        let (_, verb, number) = regex_captures!(r"^(join|split|drop) (\d+)$", &text).ok_or(FORM)?;
        let role = match verb {
            "join" => Role::Joined,
            "split" => Role::Step,
            _ => Role::Dropped,
        };
        Ok(Self(role, number.parse().map_err(|_| FORM)?))
    }
}
