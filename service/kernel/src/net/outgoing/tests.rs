use super::mock::Mock;
use super::*;

const LIMITS: Limits = Limits { patience: Duration::from_secs(60), most_bytes: 8 };
const CHUNKED: &str = "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n";

fn allowing() -> Outgoing {
    Outgoing::new(PrivatePeers::Allow).unwrap()
}

async fn get(reply: &str, limits: Limits) -> Result<Answer, Failure> {
    allowing().get(&Mock::writing(reply).await.url, limits).await
}

#[tokio::test]
async fn a_post_carries_its_headers_and_body_and_any_status_is_an_answer() {
    let mut mock = Mock::answering(400, "no").await;
    let url = mock.url.join("/peer/offers?a=1").unwrap();
    let answer = allowing().post(&url, &[("between-key-id", "lees")], b"{}".into(), LIMITS).await;
    assert_eq!(answer, Ok(Answer { status: 400, body: b"no".into() }));

    let request = &mock.requests()[0];
    assert_eq!(request.line, "POST /peer/offers?a=1 HTTP/1.1");
    assert_eq!(request.headers["between-key-id"], "lees");
    assert_eq!(request.body, b"{}");
}

#[tokio::test]
async fn deny_sends_nothing_to_an_address_that_was_saved_under_allow() {
    let mut mock = Mock::answering(200, "").await;
    let port = mock.url.port().unwrap();
    let outgoing = Outgoing::new(PrivatePeers::Deny).unwrap();
    for host in ["http://127.0.0.1", "https://127.0.0.1", "https://[::ffff:127.0.0.1]"] {
        let url = allowing().check(&format!("{host}:{port}")).unwrap();
        assert_eq!(outgoing.get(&url, LIMITS).await, Err(Failure::NotAllowed));
        assert_eq!(outgoing.post(&url, &[], Vec::new(), LIMITS).await, Err(Failure::NotAllowed));
    }
    assert!(mock.requests().is_empty());
}

#[tokio::test]
async fn deny_refuses_a_name_that_turns_out_to_be_private() {
    let mut mock = Mock::answering(200, "").await;
    let url = Url::parse(&format!("http://localhost:{}", mock.url.port().unwrap())).unwrap();
    // Goes round the first check, which knows the one name that resolves without a network.
    let get = async |private| {
        let outgoing = Outgoing::new(private).unwrap();
        outgoing.send(&url, outgoing.client.get(url.clone()), LIMITS).await
    };
    assert_eq!(get(PrivatePeers::Deny).await, Err(Failure::NotAllowed));
    assert!(mock.requests().is_empty());
    assert!(get(PrivatePeers::Allow).await.is_ok());
}

#[tokio::test]
async fn a_redirect_is_not_followed_and_a_cookie_is_not_kept() {
    let reply = "HTTP/1.1 307 \r\nlocation: /next\r\nset-cookie: a=1\r\ncontent-length: 0\r\n\r\n";
    let mut mock = Mock::writing(reply).await;
    let outgoing = allowing();
    for _ in 0..2 {
        assert_eq!(outgoing.get(&mock.url, LIMITS).await.unwrap().status, 307);
        let requests = mock.requests();
        assert_eq!(requests.len(), 1);
        assert!(!requests[0].headers.contains_key("cookie"));
    }
}

#[tokio::test]
async fn a_body_may_reach_the_limit_and_is_dropped_as_soon_as_it_passes_it() {
    let fits = Ok(Answer { status: 200, body: b"12345678".into() });
    let declaring = |length| format!("HTTP/1.1 200 OK\r\ncontent-length: {length}\r\n\r\n12345678");
    assert_eq!(get(&declaring(8), LIMITS).await, fits);
    assert_eq!(get(&declaring(9), LIMITS).await, Err(Failure::TooLarge));

    let eight = format!("{CHUNKED}4\r\n1234\r\n4\r\n5678\r\n");
    assert_eq!(get(&format!("{eight}0\r\n\r\n"), LIMITS).await, fits);
    assert_eq!(get(&format!("{eight}1\r\n9\r\n"), LIMITS).await, Err(Failure::TooLarge));
}

#[tokio::test]
async fn patience_covers_silence_and_a_body_that_never_ends() {
    let limits = Limits { patience: Duration::from_millis(50), ..LIMITS };
    assert_eq!(get("", limits).await, Err(Failure::TooSlow));
    assert_eq!(get(&format!("{CHUNKED}1\r\na\r\n"), limits).await, Err(Failure::TooSlow));
}

#[tokio::test]
async fn a_broken_reply_is_no_answer() {
    assert_eq!(get("hello\r\n\r\n", LIMITS).await, Err(Failure::Unreachable));
    assert_eq!(get(&format!("{CHUNKED}1\r\na\r\nzz\r\n"), LIMITS).await, Err(Failure::Unreachable));
}

async fn download(url: &Url, limits: Limits) -> Result<Answer, Failure> {
    let spool = crate::Scratch::new(None).spool(crate::WorkspaceId::generate());
    allowing().download(url, limits, spool).await?.unpack().await
}

#[tokio::test(start_paused = true)]
async fn one_host_cannot_take_all_the_places() {
    let outgoing = allowing();
    let [crowded, other] =
        ["127.0.0.1", "127.0.0.2"].map(|host| Url::parse(&format!("http://{host}")).unwrap());
    let mut turns = Vec::new();
    for _ in 0..MOST_TO_ONE_HOST {
        turns.push(outgoing.turn(&crowded, LIMITS).await.unwrap());
    }
    assert_eq!(outgoing.turn(&crowded, LIMITS).await.err(), Some(Failure::Busy));
    assert!(outgoing.turn(&other, LIMITS).await.is_ok());
}

async fn moved_to(address: impl std::fmt::Display) -> Mock {
    Mock::writing(&format!("HTTP/1.1 301 \r\nlocation: {address}\r\ncontent-length: 0\r\n\r\n"))
        .await
}

#[tokio::test]
async fn a_download_follows_three_redirects_and_no_more() {
    let mut url = Mock::answering(200, "here").await.url;
    for _ in 0..3 {
        url = moved_to(url).await.url;
        assert_eq!(download(&url, LIMITS).await.unwrap().body, b"here");
    }
    for mock in [moved_to(url).await, moved_to("/again").await] {
        assert_eq!(download(&mock.url, LIMITS).await, Err(Failure::TooManyRedirects));
    }
}

#[tokio::test]
async fn a_download_checks_each_address_that_it_is_sent_on_to() {
    let mut target = Mock::answering(200, "").await;
    let port = target.url.port().unwrap();
    for address in [format!("ftp://127.0.0.1:{port}"), format!("http://a:b@127.0.0.1:{port}")] {
        let url = moved_to(address).await.url;
        assert_eq!(download(&url, LIMITS).await, Err(Failure::NotAllowed));
    }
    assert!(target.requests().is_empty());
}

#[tokio::test]
async fn a_download_is_unzipped_within_its_limit_whether_or_not_it_is_declared() {
    let limits = Limits { most_bytes: 100, ..LIMITS };
    let zipped = async |header: &str, size: usize, lost: usize| {
        let mut body = Vec::new();
        let mut zipping = flate2::read::GzEncoder::new(&[b'a'; 200][..size], Default::default());
        zipping.read_to_end(&mut body).unwrap();
        body.truncate(body.len() - lost);
        let head = format!("HTTP/1.1 200 \r\n{header}content-length: {}\r\n\r\n", body.len());
        let mock = Mock::writing(&[head.into_bytes(), body].concat()).await;
        download(&mock.url, limits).await.map(|answer| answer.body)
    };
    assert_eq!(zipped("content-encoding: gzip\r\n", 100, 0).await, Ok(vec![b'a'; 100]));
    assert_eq!(zipped("", 3, 0).await, Ok(b"aaa".into()));
    assert_eq!(zipped("", 101, 0).await, Err(Failure::TooLarge));
    assert_eq!(zipped("", 100, 6).await, Err(Failure::Damaged));
}
