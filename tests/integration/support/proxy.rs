//! Stands between a server and its Postgres, to list the statements or to cut the line.
//! It offers TLS, and then fails the handshake.

use std::io;
use std::sync::{Arc, Mutex};

use sqlx::postgres::PgConnectOptions;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream, UnixStream};
use tokio::sync::watch;
use url::Url;

const ASKS_FOR_TLS: [u8; 8] = [0, 0, 0, 8, 4, 210, 22, 47];

type Statements = Arc<Mutex<Vec<String>>>;

pub struct Proxy {
    pub url: Url,
    statements: Statements,
    is_cut: watch::Sender<bool>,
}

impl Proxy {
    pub async fn before(database: &Url) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut url = database.clone();
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        url.set_query(Some("sslmode=disable"));
        let proxy =
            Self { url, statements: Statements::default(), is_cut: watch::Sender::new(false) };

        let target: PgConnectOptions = database.as_str().parse().unwrap();
        let (statements, is_cut) = (proxy.statements.clone(), proxy.is_cut.subscribe());
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let (relay, mut is_cut) =
                    (connect(client, target.clone(), statements.clone()), is_cut.clone());
                tokio::spawn(async move {
                    tokio::select! {
                        biased;
                        _ = async { is_cut.wait_for(|is_cut| *is_cut).await.is_ok() } => {}
                        _ = relay => {}
                    }
                });
            }
        });
        proxy
    }

    pub fn cut(&self, is_cut: bool) {
        self.is_cut.send_replace(is_cut);
    }

    /// Those since the last call: a plain statement's first word, or "prepared".
    /// Listings and hints, which go under the worker's role, are left out.
    pub fn take_statements(&self) -> Vec<String> {
        std::mem::take(&mut self.statements.lock().unwrap())
    }
}

async fn connect(
    mut client: TcpStream,
    target: PgConnectOptions,
    statements: Statements,
) -> io::Result<()> {
    client.set_nodelay(true)?;
    let mut opening = [0; ASKS_FOR_TLS.len()];
    client.peek(&mut opening).await?;
    if opening == ASKS_FOR_TLS {
        client.read_exact(&mut opening).await?;
        client.write_all(b"S").await?;
        client.readable().await?;
        client.write_all(b"This is no handshake.").await?;
        return tokio::io::copy(&mut client, &mut tokio::io::sink()).await.map(drop);
    }
    match target.get_socket() {
        Some(folder) => {
            let socket = folder.join(format!(".s.PGSQL.{}", target.get_port()));
            relay(client, UnixStream::connect(socket).await?, statements).await
        }
        None => {
            relay(
                client,
                TcpStream::connect((target.get_host(), target.get_port())).await?,
                statements,
            )
            .await
        }
    }
}

async fn relay(
    mut client: TcpStream,
    server: impl AsyncRead + AsyncWrite,
    statements: Statements,
) -> io::Result<()> {
    let (mut from_client, mut to_client) = client.split();
    let (mut from_server, mut to_server) = tokio::io::split(server);
    let requests = async {
        // Every message but the first begins with a letter for its kind.
        let mut kind = Vec::new();
        let mut is_listing = false;
        loop {
            let length = from_client.read_u32().await?;
            let mut body = vec![0; length as usize - 4];
            from_client.read_exact(&mut body).await?;
            // A finished read is ended by whichever transaction comes next.
            let text = String::from_utf8_lossy(body.strip_prefix(b"ROLLBACK; ").unwrap_or(&body));
            let first_word =
                || text.chars().take_while(char::is_ascii_alphabetic).collect::<String>();
            match kind.as_slice() {
                // The worker looks for due jobs all the time, whatever a test is doing.
                b"Q" if body.ends_with(b"carryover_worker\0") => is_listing = true,
                b"Q" if first_word() == "BEGIN" => {
                    is_listing = false;
                    statements.lock().unwrap().push(first_word());
                }
                _ if is_listing => {}
                b"Q" => statements.lock().unwrap().push(first_word()),
                b"E" => statements.lock().unwrap().push("prepared".into()),
                _ => {}
            }
            to_server.write_all(&[&kind, &length.to_be_bytes()[..], &body].concat()).await?;
            kind = vec![from_client.read_u8().await?];
        }
    };
    tokio::select! {
        ended = requests => ended,
        ended = tokio::io::copy(&mut from_server, &mut to_client) => ended.map(drop),
    }
}
