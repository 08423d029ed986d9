//! Starts `warcouncil serve` and talks to it over a socket, as a browser would.

mod boards;
mod guard;
mod planner;
mod saves;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;

/// Only keeps a broken server from holding up the tests for ever.
const PATIENCE: Duration = Duration::from_secs(60);

fn warcouncil(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_warcouncil"));
    command.args(arguments).env("LC_ALL", "C").env_remove("LANGUAGE");
    command
}

fn stdout(arguments: &[&str]) -> String {
    String::from_utf8(warcouncil(arguments).output().unwrap().stdout).unwrap()
}

struct Server {
    process: Child,
    port: u16,
}

/// A response whose body may still be coming.
struct Reply {
    status: u16,
    headers: String,
    body: BufReader<TcpStream>,
}

impl Server {
    fn start(arguments: &[&str]) -> Self {
        Self::of(warcouncil(&["serve", "--no-open"]).args(arguments))
    }

    fn of(command: &mut Command) -> Self {
        let mut server = Self { process: command.stdout(Stdio::piped()).spawn().unwrap(), port: 0 };
        let mut greeting = String::new();
        BufReader::new(server.process.stdout.as_mut().unwrap()).read_line(&mut greeting).unwrap();
        let (_, port) = greeting.split_once("http://127.0.0.1:").unwrap();
        server.port = port.trim_end_matches(['/', '\n']).parse().unwrap();
        server
    }

    /// Sends exactly this. With HTTP/1.0 in `head`, the reply's body is all that follows its headers.
    fn write(&self, head: &str, body: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(&[head.as_bytes(), b"\r\n\r\n", body].concat()).unwrap();
        stream
    }

    fn raw(&self, head: &str, body: &[u8]) -> Reply {
        let mut body = BufReader::new(self.write(head, body));
        let lines = body.by_ref().lines().map(Result::unwrap);
        let headers = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
        Reply { status: headers.split(' ').nth(1).unwrap().parse().unwrap(), headers, body }
    }

    fn head(&self, method: &str, path: &str, length: usize) -> String {
        format!("{method} {path} HTTP/1.0\r\nHost: 127.0.0.1:{}\r\nContent-Length: {length}", self.port)
    }

    fn send(&self, method: &str, path: &str, body: &[u8]) -> Reply {
        self.raw(&self.head(method, path, body.len()), body)
    }

    fn get(&self, path: &str) -> Reply {
        self.send("GET", path, b"")
    }

    fn post(&self, path: &str, body: &Value) -> Reply {
        self.send("POST", path, body.to_string().as_bytes())
    }

    /// Opens a position, and gives the route for questions about it.
    fn open(&self, query: &str, file: &str) -> String {
        let opened = self.send("POST", &format!("/api/boards?{query}"), file.as_bytes()).json();
        format!("/api/boards/{}/ask", opened["board"].as_str().unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

impl Reply {
    fn text(mut self) -> String {
        let mut text = String::new();
        self.body.read_to_string(&mut text).unwrap();
        text
    }

    fn json(self) -> Value {
        let (status, text) = (self.status, self.text());
        assert_eq!(status, 200, "{text}");
        serde_json::from_str(&text).unwrap()
    }

    /// The first error of a refusal with this status.
    fn error(self, status: u16) -> Value {
        let (found, text) = (self.status, self.text());
        assert_eq!(found, status, "{text}");
        serde_json::from_str::<Value>(&text).unwrap()["errors"][0].take()
    }

    /// Reads a search's lines up to the one that has `key`, and gives its value.
    fn next(&mut self, key: &str) -> Value {
        let mut lines = self.body.by_ref().lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        lines.find_map(|line| line.get(key).cloned()).unwrap_or_else(|| panic!("no line has {key}"))
    }
}

#[cfg(target_os = "linux")]
fn wait_until(condition: impl Fn() -> bool) {
    let started = std::time::Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn has(text: &Value, part: &str) -> bool {
    text.as_str().unwrap().contains(part)
}
