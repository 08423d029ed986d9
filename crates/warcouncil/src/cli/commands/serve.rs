//! `warcouncil serve`

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::time::Duration;

use warcouncil_report::{Diagnostic, tr};

use super::board_args::WesnothArgs;
use crate::cli::console::Console;
use crate::cli::failure::{Failure, Result};
use crate::cli::serve::{Settings, serve};

/// A browser keeps edits by address, so the same port is taken whenever it is free.
const USUAL_PORT: u16 = 8137;
/// After a double click there may be no terminal in which to stop the server.
const IDLE_LIMIT: Duration = Duration::from_secs(12 * 3600);

/// Open the board and the planner in your browser
#[derive(clap::Args)]
#[command(after_help = "Only this computer can reach the page, and it loads nothing from the network.

Examples:
  warcouncil serve
  warcouncil serve my-save.gz
  warcouncil serve --port 8200 --saves ~/wesnoth/saves --no-open")]
pub struct Args {
    /// A Wesnoth save or replay, or a TOML position to start with [default: the built-in example]
    position: Option<PathBuf>,

    /// The port on 127.0.0.1 [default: 8137 if it is free, else any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// A folder of saves to list and follow (repeatable) [default: the game's own]
    #[arg(long, value_name = "DIR")]
    saves: Vec<PathBuf>,

    /// Only print the address
    #[arg(long)]
    no_open: bool,

    /// Stop after 12 hours without a request, as after a double click
    #[arg(long)]
    until_idle: bool,

    #[command(flatten)]
    files: WesnothArgs,
}

pub fn run(args: &Args, console: Console) -> Result {
    let lang = console.lang;
    if let Some(folder) = args.saves.iter().find(|folder| !folder.is_dir()) {
        let folder = folder.display();
        return Err(Failure::error(tr!(lang, "{folder} is not a folder", "{folder} 不是文件夹")));
    }
    // A mistake in the file that was named belongs in the terminal.
    if args.position.is_some() {
        args.files.request(args.position.as_deref()).load(&console.context())?;
    }

    let wanted = args.port.unwrap_or(0);
    let listener = args.port.map_or_else(|| listen_preferably(USUAL_PORT, listen), listen);
    let (port, listener) = listener.and_then(|bound| Ok((bound.local_addr()?.port(), bound))).map_err(|error| {
        Diagnostic::error(tr!(lang, "cannot listen on port {wanted}: {error}", "无法监听端口 {wanted}：{error}"))
            .hint(lang.pick("leave out --port to take a free one", "不加 --port 即可使用空闲端口"))
    })?;
    let address = format!("http://127.0.0.1:{port}/");
    let greeting = tr!(lang, "Serving on {address}\nPress Ctrl-C to stop.\n", "页面地址 {address}\n按 Ctrl-C 停止。\n");
    console.print(&greeting)?;
    if !args.no_open && open::that_detached(&address).is_err() {
        let message =
            lang.pick("no browser could be started; open the address yourself", "无法启动浏览器；请自行打开该地址");
        console.diagnose(&Diagnostic::warning(message));
    }
    let settings = Settings {
        port,
        lang,
        follows_browser: console.is_lang_guessed,
        wesnoth: args.files.request(None),
        position: args.position.clone(),
        saves: args.saves.clone(),
        idle_limit: args.until_idle.then_some(IDLE_LIMIT),
    };
    serve(listener, settings)
        .map_err(|error| Failure::error(tr!(lang, "the server stopped: {error}", "服务器已停止：{error}")))
}

fn listen(port: u16) -> io::Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
}

/// Port 0 asks the system for any free one.
fn listen_preferably<T>(port: u16, listen: impl Fn(u16) -> io::Result<T>) -> io::Result<T> {
    listen(port).or_else(|_| listen(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_preferred_port_is_taken_if_it_is_free() {
        assert_eq!(listen_preferably(USUAL_PORT, Ok).unwrap(), USUAL_PORT);
    }

    #[test]
    fn another_port_is_taken_if_it_is_not() {
        let port = |listener: &TcpListener| listener.local_addr().unwrap().port();
        let other = listen(0).unwrap();
        assert_ne!(port(&listen_preferably(port(&other), listen).unwrap()), port(&other));
    }
}
