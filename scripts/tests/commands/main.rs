//! The commands as a user runs them, in workspaces made for each test.

mod bundling;
mod cp_io_run;
mod data;
mod new_problem;
mod sandbox;
mod stress;
mod usage;
mod verdicts;
