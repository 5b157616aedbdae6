//! `cargo listen`

use cp_companion::{Server, Statement};
use cp_system::process::{self, TICK};
use cp_system::{bail, text};

use super::arguments::{Arguments, Flag, Spec};
use crate::error::{Error, Result, Status};
use crate::new::{import, Editor};
use crate::{console, report};

pub const SPEC: Spec = Spec {
    name: "listen",
    operands: "",
    summary: "Add the problems that Competitive Companion sends, until Ctrl-C",
    details:
        "Click the browser extension's button on a problem's or a contest's page. Each problem\n\
        gets a folder such as codeforces/118/a, with its samples and limits.",
    flags: &[PORT],
    run,
};

const PORT: Flag = Flag {
    name: "--port",
    value: "N",
    help: "Listen on this port, not on the extension's first free one",
};

fn run(arguments: &Arguments) -> Result<Status> {
    if !arguments.operands.is_empty() {
        bail!("`listen` takes only options");
    }
    let port = arguments.number(&PORT, 0..=u16::MAX.into())?;
    // A workspace that Cargo cannot read had better be known of before the round starts.
    drop(Editor::open()?);
    let server = Server::start(port.map(|port| port as u16)).map_err(Error::Setup)?;
    console::say(&format!(
        "Listening on port {}. Click Competitive Companion on a contest's page; Ctrl-C stops.",
        server.port
    ));

    while process::interrupt().is_none() {
        std::thread::sleep(5 * TICK);
        // A contest arrives quicker than Cargo can check it, so all that waits is added at once.
        let mut statements = Vec::new();
        for arrival in server.take_arrivals() {
            match arrival {
                Ok(statement) => statements.push(statement),
                Err(why) => console::warn(&format!("refused a request: {why}")),
            }
        }
        match import::add(&statements) {
            Ok(lines) => lines.iter().for_each(|line| console::say(line)),
            Err(error) => {
                report::error(error);
                warn_of_loss(&statements);
            }
        }
    }
    warn_of_loss(&Vec::from_iter(server.take_arrivals().into_iter().flatten()));
    Ok(Status::Success)
}

/// The extension has told the user that these arrived.
fn warn_of_loss(statements: &[Statement]) {
    if !statements.is_empty() {
        let titles: Vec<String> =
            statements.iter().map(|lost| import::shown(&lost.title)).collect();
        console::warn(&format!("not added, so send again: {}", text::list(&titles, 10)));
    }
}
