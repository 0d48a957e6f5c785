//! What a domain tells the rest of the product: its open work, and what it would make of a spoken line.

use std::borrow::Cow;

use carryover_kernel::notices::NoticeId;
use carryover_kernel::search::Corpus;
use carryover_kernel::{Call, Fields, Result, Timestamp, Tx};
use futures_util::future::BoxFuture;
use serde::Serialize;
use serde_json::Value;

use crate::Forms;

pub struct Overview {
    pub pitch: Pitch,
    /// What deleting the workspace would take.
    pub holdings: &'static [Holding],
    /// `None` if nothing of its ever waits for the person.
    pub inbox: Option<Listing<ReadInbox>>,
    /// The rest that is unfinished.
    pub under_way: Listing<ReadUnderWay>,
    /// What it has fixed for the time between two instants. `None` if it never has anything.
    pub coming_up: Option<Listing<ReadComingUp>>,
    /// For a domain whose notices follow from how things stand. Hold the workspace's lock.
    pub review_notices: Option<Review>,
    /// SQL for the `id`, `title`, `path` and `sample` of its records among the ids in `$2`.
    pub subjects: &'static str,
    pub searched: &'static [Corpus],
    /// Examples of what `understand` takes.
    pub phrases: &'static [&'static str],
    /// `None` for a line that is not its own. It only reads.
    pub understand:
        for<'a> fn(&'a mut Call, Utterance<'a>) -> BoxFuture<'a, Result<Option<Meaning>>>,
    pub follow_ups: Option<FollowUps>,
}

/// A line said to the console.
#[derive(Clone, Copy)]
pub struct Utterance<'a> {
    pub line: &'a str,
    /// The pages of what it may be about, the likeliest first: what was just read out, then what is on the screen.
    pub paths: &'a [&'a str],
}

/// One kind of record that a person would miss.
pub struct Holding {
    pub noun: &'static str,
    /// SQL that counts them. `$2` is the time.
    pub count: &'static str,
}

/// One of a domain's lists. All are counted in one round trip, and only those that hold anything are read.
pub struct Listing<Read> {
    pub count: Count,
    /// Gives the latest so many, or all of them if the count is rough.
    pub read: Read,
}

/// SQL that counts a list. `$2` is the time.
#[derive(Clone, Copy)]
pub enum Count {
    Exact(&'static str),
    /// Zero means that the list is empty. Otherwise only the rules can tell, as when items run out with time.
    Rough(&'static str),
}

impl Count {
    pub fn sql(self) -> &'static str {
        let (Self::Exact(sql) | Self::Rough(sql)) = self;
        sql
    }

    pub fn is_rough(self) -> bool {
        matches!(self, Self::Rough(_))
    }
}

type ReadInbox = for<'a> fn(&'a mut Tx, Timestamp, i64) -> BoxFuture<'a, Result<Vec<Waiting>>>;
type ReadUnderWay = for<'a> fn(&'a mut Call, i64) -> BoxFuture<'a, Result<Vec<Item>>>;
type Review = fn(&mut Tx, Timestamp) -> BoxFuture<'_, Result<()>>;
type ReadComingUp =
    for<'a> fn(&'a mut Tx, Timestamp, Timestamp) -> BoxFuture<'a, Result<Vec<Upcoming>>>;

/// Something that a person must not miss, such as a run or a deadline.
pub struct Upcoming {
    /// The same for as long as it is the same thing.
    pub key: String,
    pub at: Timestamp,
    /// The earliest first.
    pub reminders: Vec<Timestamp>,
    /// As [`Waiting::line`].
    pub line: &'static str,
    pub item: Item,
}

/// What the console does for a domain, beyond calling one tool and saying its summary.
pub struct FollowUps {
    /// The module among its assets. `js/console/follow-ups.js` says what that may export.
    pub script: &'static str,
    /// The schema of the fields in its [`Meaning::FollowUp`].
    pub fields: fn() -> Fields,
}

/// How it introduces itself to someone who has nothing in it.
pub struct Pitch {
    pub heading: &'static str,
    pub text: &'static str,
    /// What the button that loads its sample says.
    pub sample: &'static str,
    /// What it may put in the inbox, such as "a draft to review".
    pub waits: Option<&'static str>,
    /// Draws what lets a newcomer begin on the home page itself.
    pub first_steps: Option<fn(&Forms) -> Result<String>>,
}

/// One piece of open work.
pub struct Item {
    pub title: String,
    pub sample: bool,
    /// A word or two.
    pub state: Cow<'static, str>,
    /// A sentence for the person, which an assistant can also go by.
    pub next_step: String,
    /// Where an assistant begins, if it can do anything.
    pub call: Option<ToolCall>,
    pub path: String,
    pub expires_at: Option<Timestamp>,
    /// So many done, of so many.
    pub progress: Option<(usize, usize)>,
    pub touched_at: Timestamp,
    /// For one that is news, and can be dismissed.
    pub notice: Option<NoticeId>,
    pub is_bad_news: bool,
}

pub struct Waiting {
    /// The same for as long as the very same thing is asked.
    pub key: String,
    /// What leaves the server in email and for a webhook. It is a literal, so it can hold nothing private.
    pub line: &'static str,
    /// When the change that raised it was made. `None` if time or a failure raised it.
    pub caused_at: Option<Timestamp>,
    pub item: Item,
}

#[derive(Debug, PartialEq)]
pub struct ToolCall {
    pub tool: &'static str,
    pub arguments: Fields,
    pub writes: bool,
}

#[derive(Debug, PartialEq)]
pub enum Meaning {
    Call(ToolCall),
    /// For the domain's [follow-ups](FollowUps) to carry out, going by these fields. They may be
    /// given a call to begin with.
    FollowUp(Fields, Option<ToolCall>),
    /// Only words, as when something must be asked first; perhaps with a page to go to.
    Say(String, Option<String>),
}

impl Item {
    pub fn new(
        title: impl Into<String>,
        sample: bool,
        path: String,
        touched_at: Timestamp,
    ) -> Self {
        let (title, next_step) = (title.into(), String::new());
        Self {
            title,
            sample,
            state: Cow::default(),
            next_step,
            call: None,
            path,
            expires_at: None,
            progress: None,
            touched_at,
            notice: None,
            is_bad_news: false,
        }
    }
}

impl ToolCall {
    /// `arguments` is a JSON object.
    pub fn read(tool: &'static str, arguments: Value) -> Self {
        let arguments = object(arguments);
        Self { tool, arguments, writes: false }
    }

    /// The caller adds the request id.
    pub fn write(tool: &'static str, arguments: Value) -> Self {
        Self { writes: true, ..Self::read(tool, arguments) }
    }
}

impl Meaning {
    /// `fields` is what [`FollowUps::fields`] describes.
    pub fn follow_up(fields: impl Serialize, first: Option<ToolCall>) -> Self {
        Self::FollowUp(object(serde_json::json!(fields)), first)
    }

    pub fn asking(question: impl Into<String>) -> Self {
        Self::Say(question.into(), None)
    }
}

fn object(value: Value) -> Fields {
    match value {
        Value::Object(fields) => fields,
        _ => Fields::new(),
    }
}

/// What the navigation shows of the inbox.
#[derive(Clone, Copy)]
pub struct Tally {
    pub count: usize,
    /// Whether there is any notice that a page may have to show.
    pub has_notices: bool,
    /// When time alone will next take an item out.
    pub changes_in_ms: Option<i64>,
}
