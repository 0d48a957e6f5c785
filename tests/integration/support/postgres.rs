//! A fresh database for each test.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use carryover_kernel::Database;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use url::Url;

use super::{citus, statements, wait_until};

struct Lent {
    /// A superuser's.
    url: Url,
    /// PgBouncer in front of it, if `TEST_PGBOUNCER` asks for one.
    pooler: Option<Url>,
    /// The other nodes, if `TEST_CITUS` says that it is a coordinator.
    workers: Vec<Url>,
    /// Keeps both until this process ends.
    _lender: Option<Child>,
}

static SERVER: LazyLock<Lent> = LazyLock::new(|| {
    statements::record();
    if let Some(url) = std::env::var("TEST_DATABASE_URL").ok().filter(|url| !url.is_empty()) {
        assert!(
            std::env::var_os("TEST_PGBOUNCER").is_none(),
            "TEST_PGBOUNCER needs a Postgres of its own"
        );
        let mut url: Url = url.parse().expect("TEST_DATABASE_URL is not a URL");
        let mut workers = Vec::new();
        if std::env::var_os("TEST_CITUS").is_some() {
            // The tests' own connections cannot read the certificate that Citus makes for itself.
            url.set_query(Some("sslmode=disable"));
            let coordinator = url.clone();
            workers = block_on(async move || citus::workers(&coordinator).await).unwrap();
        }
        return Lent { url, pooler: None, workers, _lender: None };
    }
    let mut lender = Command::new(env!("CARGO_BIN_EXE_test-postgres"));
    let mut lender = lender.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(lender.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let mut urls = line.split_whitespace().map(|url| url.parse().unwrap());
    let url = urls.next().expect("no Postgres could be started; see above");
    Lent { url, pooler: urls.next(), workers: Vec::new(), _lender: Some(lender) }
});

/// Migrated once, since a copy takes a fraction of the time.
static TEMPLATE: LazyLock<&str> = LazyLock::new(|| {
    const NAME: &str = "carryover_test_template";
    block_on(async || {
        on_each_node(format!("DROP DATABASE IF EXISTS {NAME} WITH (FORCE)")).await;
        on_each_node(format!("CREATE DATABASE {NAME}")).await;
        let url = in_database(&SERVER.url, NAME);
        join_workers(NAME).await;
        migrate(&url).await;
        // Citus's own daemon would stay in it, and nothing in use can be copied.
        on_each_node(format!("ALTER DATABASE {NAME} ALLOW_CONNECTIONS false")).await;
        on_each_node(format!(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{NAME}'"
        ))
        .await;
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
        let database = Self::like(*TEMPLATE).await;
        if is_citus() {
            // A copy does not take its template's settings along.
            let name = &database.name;
            administer(format!("ALTER DATABASE {name} SET citus.propagate_set_commands = local"))
                .await;
        }
        database
    }

    pub async fn unmigrated() -> Self {
        Self::like("template1").await
    }

    /// On Citus, distributes the tables that it has, and then upgrades it as the manual says.
    /// Elsewhere the server's own start does all that is needed.
    pub async fn upgrade_if_distributed(&self) {
        if is_citus() {
            join_workers(&self.name).await;
            let first_that_could_be = "SELECT description FROM _sqlx_migrations WHERE version = 14";
            if !self.texts(first_that_could_be).await.is_empty() {
                citus::distribute(&self.url);
            }
            migrate(&self.url).await;
        }
    }

    async fn like(template: &str) -> Self {
        let name = format!("carryover_test_{}", uuid::Uuid::new_v4().simple());
        on_each_node(format!("CREATE DATABASE {name} TEMPLATE {template}")).await;
        Self { url: in_database(&SERVER.url, &name), name }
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

    /// One at a time, as Citus needs.
    pub async fn alter(&self, statements: &'static str) {
        let mut connection = self.connect().await;
        for statement in statements.split(';') {
            sqlx::raw_sql(statement).execute(&mut connection).await.unwrap();
        }
    }

    /// A transaction that holds the rows of `table` that pass `filter`, until it commits or is dropped.
    pub async fn locking(&self, table: &str, filter: &str) -> PgConnection {
        let mut holder = self.connect().await;
        sqlx::raw_sql("BEGIN").execute(&mut holder).await.unwrap();
        // Citus locks rows only within one workspace at a time.
        for workspace in
            self.texts(format!("SELECT DISTINCT workspace_id::text FROM {table}")).await
        {
            let lock = format!(
                "SELECT FROM {table} WHERE workspace_id = '{workspace}' AND {filter} FOR NO KEY UPDATE"
            );
            sqlx::raw_sql(AssertSqlSafe(lock)).execute(&mut holder).await.unwrap();
        }
        holder
    }

    /// Returns once that many sessions are queued on a lock.
    pub async fn until_waiting(&self, sessions: usize) {
        let activity = if is_citus() { "citus_stat_activity" } else { "pg_stat_activity" };
        let waiting = &format!(
            "SELECT pid::text FROM {activity} WHERE datname = current_database() AND wait_event_type = 'Lock'"
        );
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

    /// Every row of every table that passes `filter`, as text. `$table` in it is the table's name.
    pub async fn dump(&self, filter: &str) -> String {
        let tables = self.tables().await;
        let selects = tables.iter().map(|table| {
            let filter = filter.replace("$table", &format!("'{table}'"));
            format!("SELECT t::text FROM {table} t WHERE {filter}")
        });
        self.texts(format!("{} ORDER BY 1", selects.collect::<Vec<_>>().join(" UNION ALL ")))
            .await
            .join("\n")
    }
}

impl Drop for TestDatabase {
    fn drop(&mut self) {
        let name = self.name.clone();
        let cleanup = async move || {
            on_each_node(format!("DROP DATABASE {name} WITH (FORCE)")).await;
            administer(format!("DROP ROLE IF EXISTS {name}")).await;
        };
        let _ = block_on(cleanup);
    }
}

/// On a thread of its own, since the caller may be inside a runtime.
fn block_on<T: Send + 'static>(
    work: impl AsyncFnOnce() -> T + Send + 'static,
) -> std::thread::Result<T> {
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    std::thread::spawn(move || runtime().block_on(work())).join()
}

pub fn is_citus() -> bool {
    !SERVER.workers.is_empty()
}

fn in_database(server: &Url, name: &str) -> Url {
    let mut url = server.clone();
    url.set_path(name);
    url
}

async fn join_workers(name: &str) {
    if is_citus() {
        let workers: Vec<_> = SERVER.workers.iter().map(|url| in_database(url, name)).collect();
        citus::join(&in_database(&SERVER.url, name), &workers).await;
    }
}

async fn migrate(url: &Url) {
    Database::open(url.as_str().parse().unwrap(), None, 1).await.unwrap();
    if is_citus() {
        citus::distribute(url);
    }
}

/// For what Citus does not pass on to its workers.
async fn on_each_node(statement: String) {
    let nodes = SERVER.workers.iter().chain([&SERVER.url]);
    futures_util::future::join_all(nodes.map(|node| run(node, statement.clone()))).await;
}

async fn administer(statement: String) {
    run(&SERVER.url, statement).await;
}

async fn run(server: &Url, statement: String) {
    let mut connection = PgConnection::connect(server.as_str()).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(statement)).execute(&mut connection).await.unwrap();
}
