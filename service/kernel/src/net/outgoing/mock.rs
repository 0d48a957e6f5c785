//! A loopback server for tests. Its replies are raw text, so they can be broken or stop short.

use std::collections::HashMap;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use url::Url;

/// Stops with the test's runtime.
pub struct Mock {
    pub url: Url,
    requests: UnboundedReceiver<Request>,
}

pub struct Request {
    /// Such as `GET / HTTP/1.1`.
    pub line: String,
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

impl Mock {
    pub async fn answering(status: u16, body: &str) -> Self {
        let length = body.len();
        Self::writing(&format!("HTTP/1.1 {status} \r\ncontent-length: {length}\r\n\r\n{body}"))
            .await
    }

    /// Writes `reply` to each request, then falls silent until the client hangs up.
    pub async fn writing(reply: &(impl AsRef<[u8]> + ?Sized)) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap()).parse().unwrap();
        let (seen, requests) = unbounded_channel();
        let reply = reply.as_ref().to_owned();
        tokio::spawn(async move {
            loop {
                let mut stream = BufReader::new(listener.accept().await.unwrap().0);
                let Some(request) = read(&mut stream).await else { continue };
                // The test or its client may have stopped listening.
                let _ = seen.send(request);
                let _ = stream.write_all(&reply).await;
                let _ = stream.read_to_end(&mut Vec::new()).await;
            }
        });
        Self { url, requests }
    }

    /// Those that arrived since the last call.
    pub fn requests(&mut self) -> Vec<Request> {
        std::iter::from_fn(|| self.requests.try_recv().ok()).collect()
    }
}

async fn read(stream: &mut BufReader<TcpStream>) -> Option<Request> {
    let mut lines = stream.lines();
    let line = lines.next_line().await.ok()??;
    let mut headers = HashMap::new();
    while let Some((name, value)) = lines.next_line().await.ok()??.split_once(": ") {
        headers.insert(name.to_owned(), value.to_owned());
    }
    let mut body = vec![0; headers.get("content-length").map_or(0, |text| text.parse().unwrap())];
    stream.read_exact(&mut body).await.ok()?;
    Some(Request { line, headers, body })
}
