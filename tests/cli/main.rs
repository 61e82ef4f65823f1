//! Runs the real binary in temporary directories, with one module for each feature.

mod bundles;
mod catalogues;
mod changes;
mod commands;
mod diagnostics;
#[cfg(feature = "scan")]
mod drafts;
mod facts;
mod groups;
mod hosting;
mod identity;
mod issues;
mod languages;
mod links;
mod lookup;
mod manual;
mod mcp;
mod names;
mod notes;
mod output_directory;
mod pages;
mod publishing;
mod records;
#[cfg(feature = "scan")]
mod scan;
mod search;
mod serve;
mod snapshots;
mod support;
mod text;
mod themes;
mod unlisted;
mod writing;
