//! What every rule runs within: the installation's services, the caller, and the recorded call.

mod app;
mod call;
mod caller;
pub mod confirm;

pub use app::App;
pub use call::Call;
pub use caller::{Caller, LOCAL_ACCOUNT, Member};
