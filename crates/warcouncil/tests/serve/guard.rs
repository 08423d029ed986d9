//! Starting the server, and whom it answers.

use serde_json::json;

use crate::{Server, has, warcouncil};

#[test]
fn every_file_of_the_page_is_in_the_binary() {
    let elsewhere = tempfile::tempdir().unwrap();
    let server = Server::of(warcouncil(&["serve", "--no-open"]).current_dir(&elsewhere));
    let page = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("page");
    for folder in ["", "board/", "planner/"] {
        let files = page.join(folder).read_dir().unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file());
        for file in files.filter(|file| !file.file_name().to_string_lossy().ends_with(".d.ts")) {
            let path = format!("/{folder}{}", file.file_name().to_str().unwrap());
            let reply = server.get(path.trim_end_matches("index.html"));
            assert!(reply.headers.contains("content-security-policy: default-src 'none'; script-src 'self'"));
            assert_eq!(reply.text(), std::fs::read_to_string(file.path()).unwrap(), "{path}");
        }
    }
    assert_eq!(server.get("/../Cargo.toml").status, 404);
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_is_opened_on_the_address() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let (opener, note) = (folder.path().join("xdg-open"), folder.path().join("opened"));
    std::fs::write(&opener, format!("#!/bin/sh\necho \"$1\" > '{}'\n", note.display())).unwrap();
    std::fs::set_permissions(&opener, PermissionsExt::from_mode(0o755)).unwrap();
    let server = Server::of(warcouncil(&["serve"]).env("PATH", folder.path()));
    let address = format!("http://127.0.0.1:{}/\n", server.port);
    crate::wait_until(|| std::fs::read_to_string(&note).is_ok_and(|opened| opened == address));
}

#[test]
fn a_port_in_use_and_a_missing_file_are_errors() {
    let server = Server::start(&[]);
    let port = server.port.to_string();
    for (arguments, cause) in [
        (&["--port", &port][..], "cannot listen"),
        (&["nowhere.gz"], "cannot read"),
        (&["--saves", "nowhere"], "folder"),
    ] {
        let output = warcouncil(&["serve", "--no-open"]).args(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8(output.stderr).unwrap().contains(cause), "{cause}");
    }
}

#[test]
fn only_our_own_host_and_origin_are_answered() {
    let server = Server::start(&[]);
    let status = |path: &str, headers: &[&str]| {
        let headers = headers.iter().map(|line| format!("\r\n{}", line.replace("PORT", &server.port.to_string())));
        server.raw(&format!("GET {path} HTTP/1.0{}", headers.collect::<String>()), b"").status
    };
    let ours = "Host: 127.0.0.1:PORT";
    for path in ["/", "/main.js", "/api/start"] {
        assert_eq!(status(path, &[ours, "Origin: http://127.0.0.1:PORT"]), 200);
        assert_eq!(status(path, &["Host: LocalHost:PORT", "Origin: http://localhost:PORT"]), 200);
        let refused: [&[&str]; 10] = [
            &[],
            &["Host: other.example:PORT"],
            &["Host: other.example:PORT", "Origin: http://other.example:PORT"],
            &["Host: 127.0.0.1.other.example:PORT"],
            &["Host: 127.0.0.1"],
            &[ours, "Host: other.example"],
            &[ours, "Origin: http://other.example"],
            &[ours, "Origin: http://127.0.0.1:1"],
            &[ours, "Origin: https://127.0.0.1:PORT"],
            &[ours, "Origin: null"],
        ];
        for headers in refused {
            assert_eq!(status(path, headers), 403, "{headers:?}");
        }
    }
    assert_eq!(status("/api/start", &[ours, "Sec-Fetch-Site: cross-site"]), 403);
    assert_eq!(status("/", &[ours, "Sec-Fetch-Site: cross-site"]), 200);
}

#[test]
fn a_request_past_the_limit_is_refused_whether_or_not_it_states_its_length() {
    let server = Server::start(&[]);
    let too_many = server.get("/api/start").json()["most_bytes"].as_u64().unwrap() as usize + 1;
    let head = format!("POST /api/boards?file=a.gz HTTP/1.1\r\nHost: localhost:{}\r\nConnection: close", server.port);
    let stated = server.raw(&format!("{head}\r\nContent-Length: {too_many}"), b"");
    assert!(has(&stated.error(413)["message"], "32 MiB"));
    let chunk = format!("{too_many:x}\r\n{}", " ".repeat(too_many));
    assert_eq!(server.raw(&format!("{head}\r\nTransfer-Encoding: chunked"), chunk.as_bytes()).status, 413);
}

#[test]
fn the_language_is_the_request_s_or_else_the_command_line_s_or_else_the_locale_s() {
    let by_locale = Server::of(warcouncil(&["serve", "--no-open"]).env("LC_ALL", "zh_CN.UTF-8"));
    for server in [Server::start(&["--lang", "zh"]), by_locale] {
        assert_eq!(server.get("/api/start").json()["lang"], "zh");
        assert_eq!(server.get("/api/start?lang=en").json()["lang"], "en");
        assert!(has(&server.post("/api/plan", &json!([])).error(400)["message"], "请求格式有误"));
    }
}
