//! A fresh database for each test.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use carryover_kernel::Database;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use url::Url;

use super::wait_until;

struct Lent {
    /// A superuser's.
    url: Url,
    /// PgBouncer in front of it, if `TEST_PGBOUNCER` asks for one.
    pooler: Option<Url>,
    /// Keeps both until this process ends.
    _lender: Option<Child>,
}

static SERVER: LazyLock<Lent> = LazyLock::new(|| {
    if let Some(url) = std::env::var("TEST_DATABASE_URL").ok().filter(|url| !url.is_empty()) {
        assert!(
            std::env::var_os("TEST_PGBOUNCER").is_none(),
            "TEST_PGBOUNCER needs a Postgres of its own"
        );
        return Lent {
            url: url.parse().expect("TEST_DATABASE_URL is not a URL"),
            pooler: None,
            _lender: None,
        };
    }
    let mut lender = Command::new(env!("CARGO_BIN_EXE_test-postgres"));
    let mut lender = lender.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(lender.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let mut urls = line.split_whitespace().map(|url| url.parse().unwrap());
    let url = urls.next().expect("no Postgres could be started; see above");
    Lent { url, pooler: urls.next(), _lender: Some(lender) }
});

/// Migrated once, since a copy takes a fraction of the time.
static TEMPLATE: LazyLock<&str> = LazyLock::new(|| {
    const NAME: &str = "carryover_test_template";
    block_on(async || {
        administer(format!("DROP DATABASE IF EXISTS {NAME}")).await;
        administer(format!("CREATE DATABASE {NAME}")).await;
        let mut url = SERVER.url.clone();
        url.set_path(NAME);
        Database::open(url.as_str().parse().unwrap(), None, 1).await.unwrap();
    })
    .unwrap();
    NAME
});

pub struct TestDatabase {
    name: String,
    /// As a superuser: the hardest case for keeping tenants apart.
    pub url: Url,
}

impl TestDatabase {
    /// With the schema in it already.
    pub async fn create() -> Self {
        Self::like(*TEMPLATE).await
    }

    pub async fn unmigrated() -> Self {
        Self::like("template1").await
    }

    async fn like(template: &str) -> Self {
        let name = format!("carryover_test_{}", uuid::Uuid::new_v4().simple());
        administer(format!("CREATE DATABASE {name} TEMPLATE {template}")).await;
        let mut url = SERVER.url.clone();
        url.set_path(&name);
        Self { name, url }
    }

    pub fn pooler(&self) -> Option<Url> {
        SERVER.pooler.as_ref().map(|url| url.join(&self.name).unwrap())
    }

    /// Hands the database to a user with no special powers but those that hosted Postgres gives.
    pub async fn ordinary_owner(&self) -> Url {
        let name = &self.name;
        administer(format!("CREATE ROLE {name} LOGIN CREATEROLE PASSWORD 'test'")).await;
        administer(format!("ALTER DATABASE {name} OWNER TO {name}")).await;
        // The service's roles were made by someone else, so from Postgres 16 this user could not join them.
        administer(format!("GRANT carryover_app, carryover_worker TO {name}")).await;
        let mut url = self.url.clone();
        url.set_username(name).unwrap();
        url.set_password(Some("test")).unwrap();
        url
    }

    pub async fn connect(&self) -> PgConnection {
        PgConnection::connect(self.url.as_str()).await.unwrap()
    }

    /// The first column of each row, as the superuser sees it.
    pub async fn texts(&self, query: impl Into<String>) -> Vec<String> {
        sqlx::query_scalar(AssertSqlSafe(query.into()))
            .fetch_all(&mut self.connect().await)
            .await
            .unwrap()
    }

    /// Returns once that many sessions are queued on a lock.
    pub async fn until_waiting(&self, sessions: usize) {
        let waiting = "SELECT pid::text FROM pg_stat_activity
                       WHERE datname = current_database() AND wait_event_type = 'Lock'";
        wait_until!(self.texts(waiting).await.len() >= sessions);
    }

    pub async fn tables(&self) -> Vec<String> {
        self.texts("SELECT tablename::text FROM pg_tables WHERE schemaname = 'public' AND tablename <> '_sqlx_migrations'")
            .await
    }

    /// The directory's rows, as text.
    pub async fn directory(&self) -> String {
        let tables = ["pointers", "oauth_clients"]
            .map(|table| format!("SELECT t::text FROM directory.{table} t"));
        self.texts(tables.join(" UNION ALL ")).await.join("\n")
    }

    /// Every row of every table that passes `filter`, as text.
    pub async fn dump(&self, filter: &str) -> String {
        let tables = self.tables().await;
        let selects =
            tables.iter().map(|table| format!("SELECT t::text FROM {table} t WHERE {filter}"));
        self.texts(format!("{} ORDER BY 1", selects.collect::<Vec<_>>().join(" UNION ALL ")))
            .await
            .join("\n")
    }
}

impl Drop for TestDatabase {
    fn drop(&mut self) {
        let name = self.name.clone();
        let cleanup = async move || {
            administer(format!("DROP DATABASE {name} WITH (FORCE)")).await;
            administer(format!("DROP ROLE IF EXISTS {name}")).await;
        };
        let _ = block_on(cleanup);
    }
}

/// On a thread of its own, since the caller may be inside a runtime.
fn block_on(work: impl AsyncFnOnce() + Send + 'static) -> std::thread::Result<()> {
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    std::thread::spawn(move || runtime().block_on(work())).join()
}

async fn administer(statement: String) {
    let mut connection = PgConnection::connect(SERVER.url.as_str()).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(statement)).execute(&mut connection).await.unwrap();
}
