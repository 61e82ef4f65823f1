//! Everything that a scan reads from git. A scan also works without git, but its records then have
//! no commit to link to.

mod checkout;
mod command;
mod commit;
mod merge;
mod tags;

pub use self::{
    checkout::Checkout,
    commit::{CommitReader, CommitTree},
    merge::read_merge_sides,
    tags::TagListing,
};
