//! Reading a resume, as a whole command: the start of each process and its tables count too.

use crate::installation::Installation;
use crate::measure::{Timings, report};

pub async fn run() {
    let site = Installation::new(&[]).await;
    for name in ["one-column.pdf", "two-columns.pdf", "table.docx"] {
        let path = format!("{}/tests/fixtures/resumes/{name}", env!("CARGO_MANIFEST_DIR"));
        report(
            name,
            Timings::of(20, async |_| site.run(&["inspect", "resume", &path]).await).await,
        );
    }
}
