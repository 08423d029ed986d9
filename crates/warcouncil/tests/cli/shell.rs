//! What all subcommands share: usage, languages and exit statuses.

use crate::{stderr, stdout, warcouncil};

#[test]
fn wrong_usage_has_status_two_in_both_languages() {
    assert!(stderr(&["completions", "bsah"], 2).contains("invalid value 'bsah'"));
    assert!(stderr(&["completions", "bsah", "--lang", "zh"], 2).contains("不是"));
}

#[test]
fn both_halves_read_a_time_limit_alike() {
    for command in ["plan", "kill"] {
        assert!(!stdout(&[command, "--time-limit", "1.5 min"]).is_empty());
        assert!(stderr(&[command, "--time-limit", "1,5"], 2).contains("a point for decimals"));
    }
}

#[test]
fn a_file_of_the_wrong_kind_is_named_as_such() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let nested = "[a]\n".repeat(100_000) + "[/a]\n";
    let rules = stdout(&["games", "archers"]);
    for (command, contents, cause) in [
        ("plan", &b"\x1f\x8b\x08\0"[..], "is a compressed file"),
        ("plan", warcouncil_position::EXAMPLE.as_bytes(), "is a position, not a rules file"),
        ("plan", b"[snapshot]\n\t[side]\n\t[/side]\n[/snapshot]", "is a position, not a rules file"),
        ("threat", rules.as_bytes(), "is a rules file"),
        ("threat", nested.as_bytes(), "nested"),
    ] {
        std::fs::write(&path, contents).unwrap();
        let error = stderr(&[command, path.to_str().unwrap()], 1);
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_locale_chooses_the_language() {
    let run = warcouncil(&["complete"]).env("LC_ALL", "zh_CN.UTF-8").assert().code(2);
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("没有子命令"));
}

#[test]
fn the_list_of_languages_goes_before_the_locale() {
    for (list, locale, wanted) in [
        ("zh_CN:en", "en_US.UTF-8", "没有子命令"),
        ("fr:en:zh", "zh_CN.UTF-8", "subcommand"),
        ("fr", "zh_CN.UTF-8", "没有子命令"),
    ] {
        let mut command = warcouncil(&["complete"]);
        command.env_remove("LC_ALL").env_remove("LC_MESSAGES").env("LANGUAGE", list).env("LANG", locale);
        assert!(String::from_utf8_lossy(&command.output().unwrap().stderr).contains(wanted), "{list}");
    }
}

#[test]
#[cfg(unix)]
fn csv_has_a_byte_order_mark_in_a_file_that_needs_it_or_when_asked() {
    let folder = tempfile::tempdir().unwrap();
    let (rules, table) = (folder.path().join("rules.toml"), folder.path().join("table.csv"));
    let chinese = stdout(&["games", "archers"]).replace("[item.tent]", "[item.\"帐篷\"]");
    std::fs::write(&rules, chinese.replace("tent =", "\"帐篷\" =")).unwrap();
    let sweep = |game| ["sweep", game, "--vary", "goal.by=2..3", "--csv"];
    let in_file = |game| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_warcouncil"));
        assert!(command.args(sweep(game)).stdout(std::fs::File::create(&table).unwrap()).status().unwrap().success());
        std::fs::read_to_string(&table).unwrap()
    };
    let rules = rules.to_str().unwrap();
    let piped = stdout(&sweep(rules));
    assert!(piped.starts_with("goal.by,") && piped.contains("帐篷"));
    assert_eq!(in_file(rules), format!("\u{feff}{piped}"));
    assert_eq!(stdout(&[&sweep(rules)[..], &["--excel"]].concat()), format!("\u{feff}{piped}"));
    assert!(in_file("archers").starts_with("goal.by,"));
}

#[test]
fn help_comes_in_chinese() {
    let help = stdout(&["threat", "--help", "--lang", "zh"]);
    assert!(help.contains("用法：warcouncil threat") && help.contains("[可选：best、greedy] [默认：best]"), "{help}");
    assert!(help.contains("示例：\n  warcouncil threat") && !help.contains("Options"), "{help}");
}

#[test]
fn completions_name_the_options() {
    assert!(stdout(&["completions", "bash"]).contains("--lang"));
}

#[test]
fn no_arguments_are_wrong_usage_in_a_script() {
    let mut command = warcouncil(&[]);
    command.env("DISPLAY", ":77").env("TERM", "xterm").assert().code(2);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("TERM").assert().code(2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_double_click_opens_the_page() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Command, Stdio};

    let folder = tempfile::tempdir().unwrap();
    let (opener, opened) = (folder.path().join("xdg-open"), folder.path().join("opened"));
    std::fs::write(&opener, format!("#!/bin/sh\nprintf %s \"$1\" > '{}'\n", opened.display())).unwrap();
    std::fs::set_permissions(&opener, std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_warcouncil"));
    command.env_clear().env("DISPLAY", ":77").env("PATH", folder.path()).stdout(Stdio::piped());
    let mut server = command.spawn().unwrap();
    let greeting = BufReader::new(server.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let address = || {
        std::thread::sleep(std::time::Duration::from_millis(20));
        std::fs::read_to_string(&opened).ok().filter(|address| !address.is_empty())
    };
    let address = (0..6000).find_map(|_| address());
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_eq!(Some(greeting), address.map(|address| format!("Serving on {address}")));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_warcouncil"));
    let output = command.args(["completions", "bash"]).stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
