//! A page reads and draws. It never writes: its forms name an operation for that.

use std::collections::HashMap;

use askama::Template;
use carryover_kernel::paging::{Cursor, Paging};
use carryover_kernel::{Call, Fields, Id, Refusal, Result, Scope, Spool, Weight};
use futures_util::future::LocalBoxFuture;

use super::{Domain, Forms, Submission, Tally, Times};

type Draw =
    dyn for<'a> Fn(&'a mut Call, &'a Visit) -> LocalBoxFuture<'a, Result<Drawn>> + Send + Sync;

pub struct Page {
    /// With `{name}` for each part that varies.
    pub path: &'static str,
    pub scope: Scope<'static>,
    /// Reads what is typed into the page's command line, if it has one.
    pub grammar: Option<fn(&str) -> Result<Command>>,
    /// `None` if it is always small.
    pub weight: Option<Weight>,
    draw: Box<Draw>,
}

impl Page {
    pub fn at<D: Into<Drawn>>(
        path: &'static str,
        draw: impl AsyncFn(&mut Call, &Visit) -> Result<D> + Copy + Send + Sync + 'static,
    ) -> Self {
        let draw: Box<Draw> = Box::new(move |call, visit| {
            Box::pin(async move { draw(call, visit).await.map(Into::into) })
        });
        Self { path, scope: Scope::Everything, grammar: None, weight: None, draw }
    }

    #[must_use]
    pub fn with_grammar(self, grammar: fn(&str) -> Result<Command>) -> Self {
        Self { grammar: Some(grammar), ..self }
    }

    /// For one whose cost grows with what the workspace holds.
    #[must_use]
    pub fn weighing(self, weight: Weight) -> Self {
        Self { weight: Some(weight), ..self }
    }

    pub async fn draw(&self, call: &mut Call, visit: &Visit) -> Result<Drawn> {
        call.caller.reach.check(self.scope, false)?;
        (self.draw)(call, visit).await
    }
}

/// What a typed line asks for.
#[derive(Debug, PartialEq)]
pub struct Command {
    pub operation: &'static str,
    pub arguments: Fields,
}

/// What a page knows of the request for it.
pub struct Visit {
    /// The varying parts of the path, and the query.
    pub parameters: HashMap<String, String>,
    pub forms: Forms,
    pub times: Times,
    /// Empty if they have given no name.
    pub person: String,
    /// The result of the form just sent, when no redirect could carry it: a read's, or a secret.
    pub answer: Option<Fields>,
    /// The form just sent, if the page is drawn with its result or its refusal.
    pub sent: Option<Submission>,
}

impl Visit {
    pub fn parameter(&self, name: &str) -> &str {
        self.parameters.get(name).map_or("", |value| value.trim())
    }

    /// The `{id}` in the path.
    pub fn id<T>(&self, noun: &str) -> Result<Id<T>> {
        self.parameter("id").parse().map_err(|_| Refusal::not_found(noun))
    }

    /// A text in the result of the form just sent.
    pub fn answered(&self, field: &str) -> Option<&str> {
        self.answer.as_ref()?.get(field)?.as_str()
    }

    pub fn paging(&self) -> Paging {
        Paging { limit: None, cursor: self.parameters.get("cursor").cloned().map(Cursor) }
    }
}

pub enum Drawn {
    Screen(Screen),
    Download(Download),
}

/// The inside of a page. The layout around it is added later.
pub struct Screen {
    pub title: String,
    pub html: String,
    /// From a page that has read the inbox anyway, so that the layout need not.
    pub tally: Option<Tally>,
    /// Likewise, the domains that hold work.
    pub holding_work: Option<Vec<&'static Domain>>,
}

impl Screen {
    pub fn new(title: impl Into<String>, body: &impl Template) -> Result<Self> {
        Ok(Self { title: title.into(), html: render(body)?, tally: None, holding_work: None })
    }

    #[must_use]
    pub fn with_tally(self, tally: Tally) -> Self {
        Self { tally: Some(tally), ..self }
    }
}

pub struct Download {
    pub file_name: String,
    pub media_type: &'static str,
    pub contents: Spool,
}

impl Download {
    /// An empty one.
    pub fn new(call: &Call, file_name: String, media_type: &'static str) -> Self {
        Self { file_name, media_type, contents: call.spool() }
    }

    pub async fn holding(mut self, bytes: impl AsRef<[u8]>) -> Result<Self> {
        self.contents.put(bytes).await.map(|()| self)
    }
}

impl From<Screen> for Drawn {
    fn from(screen: Screen) -> Self {
        Self::Screen(screen)
    }
}

impl From<Download> for Drawn {
    fn from(download: Download) -> Self {
        Self::Download(download)
    }
}

pub fn render(template: &impl Template) -> Result<String> {
    template.render().map_err(Refusal::internal)
}
