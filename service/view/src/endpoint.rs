//! An address at which a domain speaks another program's format. It lets the caller in as a
//! [guest](carryover_kernel::guest), or invokes an operation with their token.

use std::collections::HashMap;
use std::sync::Arc;

use carryover_kernel::{Kernel, Presented, Result};
use futures_util::future::BoxFuture;

type Answer = dyn Fn(Arc<Kernel>, Request) -> BoxFuture<'static, Result<Response>> + Send + Sync;

pub struct Endpoint {
    /// With `{name}` for each part that varies.
    pub path: &'static str,
    /// `None` for one that is only read. A longer body is cut one byte past this, for it to refuse.
    /// More than an operation's usual limit is read only with a good token.
    pub takes_bytes: Option<usize>,
    answer: Box<Answer>,
}

impl Endpoint {
    pub fn at<Answering>(
        path: &'static str,
        takes_bytes: Option<usize>,
        answer: impl Fn(Arc<Kernel>, Request) -> Answering + Send + Sync + 'static,
    ) -> Self
    where
        Answering: Future<Output = Result<Response>> + Send + 'static,
    {
        let answer: Box<Answer> =
            Box::new(move |kernel, request| Box::pin(answer(kernel, request)));
        Self { path, takes_bytes, answer }
    }

    pub async fn answer(&self, kernel: &Arc<Kernel>, request: Request) -> Result<Response> {
        (self.answer)(Arc::clone(kernel), request).await
    }
}

pub struct Request {
    pub parameters: HashMap<String, String>,
    pub query: HashMap<String, String>,
    /// A bearer token, if there is a well-formed one. Cookies do not count here.
    pub token: Option<Presented>,
    /// By their lower-case names.
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

pub struct Response {
    pub status: u16,
    pub media_type: &'static str,
    pub body: String,
}
