//! A test's own database, and a way to look inside it.

use std::path::Path;

use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};

pub enum Database {
    Sqlite(String),
    Postgres(String),
}

impl Database {
    pub async fn create(data_dir: &Path) -> Self {
        let Ok(server) = std::env::var("JOBWIRE_TEST_POSTGRES") else {
            return Self::Sqlite(data_dir.join("jobwire.db").display().to_string());
        };
        let name = format!("jobwire_{}", uuid::Uuid::new_v4().simple());
        Self::Postgres(server.clone()).execute(&format!("CREATE DATABASE {name}")).await;
        let mut url = url::Url::parse(&server).unwrap();
        url.set_path(&name);
        Self::Postgres(url.into())
    }

    pub async fn execute(&self, sql: &str) {
        self.texts(sql).await;
    }

    /// The first column of each row, which must be text.
    pub async fn texts(&self, sql: &str) -> Vec<String> {
        let sql = AssertSqlSafe(sql.to_owned());
        match self {
            Self::Sqlite(path) => {
                let mut connection = SqliteConnection::connect(path).await.unwrap();
                sqlx::query_scalar(sql).fetch_all(&mut connection).await.unwrap()
            }
            Self::Postgres(url) => {
                let mut connection = PgConnection::connect(url).await.unwrap();
                sqlx::query_scalar(sql).fetch_all(&mut connection).await.unwrap()
            }
        }
    }
}
