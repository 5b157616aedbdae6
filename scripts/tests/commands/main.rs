//! The commands as a user runs them, in workspaces made for each test.

mod bundling;
mod data;
mod new_problem;
mod sandbox;
mod stress;
mod usage;
mod verdicts;
