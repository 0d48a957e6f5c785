//! One kept-alive HTTP/1.1 connection to loopback.

use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

pub struct Connection {
    stream: TcpStream,
    received: Vec<u8>,
}

struct Head {
    status: u16,
    length: usize,
    body_length: usize,
}

impl Connection {
    pub async fn open(port: u16) -> Result<Self> {
        let stream = TcpStream::connect(("127.0.0.1", port)).await?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, received: Vec::with_capacity(64 * 1024) })
    }

    /// The answer's status and body.
    pub async fn exchange(&mut self, request: &[u8]) -> Result<(u16, &str)> {
        self.stream.write_all(request).await?;
        self.received.clear();
        loop {
            ensure!(self.stream.read_buf(&mut self.received).await? > 0, "the server hung up");
            if let Some(Head { status, length, body_length }) = head_of(&self.received)?
                && self.received.len() >= length + body_length
            {
                return Ok((status, str::from_utf8(&self.received[length..])?));
            }
        }
    }
}

fn head_of(received: &[u8]) -> Result<Option<Head>> {
    let mut headers = [httparse::EMPTY_HEADER; 32];
    let mut response = httparse::Response::new(&mut headers);
    let httparse::Status::Complete(length) = response.parse(received)? else { return Ok(None) };
    let header =
        response.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-length"));
    let body_length = str::from_utf8(header.context("no Content-Length")?.value)?.parse()?;
    Ok(Some(Head { status: response.code.context("no status")?, length, body_length }))
}
