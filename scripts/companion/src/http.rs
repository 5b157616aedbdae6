//! As much of HTTP as one `POST` takes.

use std::io::{self, BufRead, Read, Write};

use crate::Refusal;

/// Room for all the cookies of `localhost`, which the browser sends along.
pub const LARGEST_HEAD: u64 = 256 << 10;
pub const LARGEST_BODY: u64 = 64 << 20;

/// Any web page can post to `localhost` too, but cannot have such an origin.
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

pub fn read_body(request: &mut dyn BufRead, reply: &mut dyn Write) -> Result<String, Refusal> {
    let mut head = request.take(LARGEST_HEAD);
    if !read_line(&mut head)?.starts_with("POST ") {
        return Err(Refusal::NotPost);
    }
    let (mut length, mut awaits_leave) = (None, false);
    loop {
        let line = read_line(&mut head)?;
        if line.is_empty() {
            break;
        }
        let (name, value) = line.split_once(':').unwrap_or((&line, ""));
        let value = value.trim();
        match &*name.trim().to_ascii_lowercase() {
            "origin" if !EXTENSION_SCHEMES.iter().any(|scheme| value.starts_with(scheme)) => {
                return Err(Refusal::Origin(value.chars().take(100).collect()));
            }
            "content-length" => length = value.parse().ok(),
            "expect" => awaits_leave = true,
            _ => {}
        }
    }

    let length = length.ok_or(Refusal::NoLength)?;
    if length > LARGEST_BODY {
        return Err(Refusal::BodyTooLarge);
    }
    if awaits_leave {
        reply.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    let mut body = Vec::new();
    if (request.take(length).read_to_end(&mut body)? as u64) < length {
        return Err(Refusal::CutShort(io::ErrorKind::UnexpectedEof));
    }
    String::from_utf8(body).map_err(|_| Refusal::NotUtf8)
}

fn read_line(head: &mut io::Take<impl BufRead>) -> Result<String, Refusal> {
    let mut line = Vec::new();
    head.read_until(b'\n', &mut line)?;
    match line.last() {
        Some(b'\n') => Ok(String::from_utf8_lossy(&line).trim_end().into()),
        _ if head.limit() == 0 => Err(Refusal::HeadTooLarge),
        _ => Err(Refusal::CutShort(io::ErrorKind::UnexpectedEof)),
    }
}

pub fn response(status: &str) -> String {
    format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
}
