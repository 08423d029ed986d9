//! `warcouncil opponent`

use std::path::{Path, PathBuf};
use std::time::Duration;

use warcouncil_report::{Diagnostic, Lang, tr};
use warcouncil_wesnoth::{Series, user_data_folders};

use super::board_args::WesnothArgs;
use super::bot::ThinkingArgs;
use crate::cli::console::Console;
use crate::cli::failure::Result;
use crate::cli::opponent::{AddOn, GIVE_UP, Log, Question, to_wml};
use crate::{Bot, Input};

/// The version of the game that the add-on is written for.
const VERSION: &str = "1.18";
/// Between two looks at the game's log.
const PAUSE: Duration = Duration::from_millis(25);

/// Be your opponent in Wesnoth 1.18: install a small add-on, and play each local side that is given to "warcouncil"
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warcouncil opponent
  warcouncil opponent --remove")]
pub struct Args {
    /// Remove the add-on
    #[arg(long)]
    remove: bool,

    /// Your own folder of the game, which holds saves and logs [default: found]
    #[arg(long, value_name = "DIR")]
    user_data: Option<PathBuf>,

    #[command(flatten)]
    thinking: ThinkingArgs,

    #[command(flatten)]
    files: WesnothArgs,
}

pub fn run(args: &Args, console: Console) -> Result {
    let lang = console.lang;
    let user_data = user_data(args.user_data.as_deref(), lang)?;
    let add_on = AddOn::new(&user_data, lang)?;
    let say = |text: String| console.print(&(text.replace(char::is_control, "?") + "\n"));
    let folder = add_on.folder.display();
    if args.remove {
        if !add_on.folder.exists() {
            return say(tr!(lang, "There is no add-on in {folder}.", "{folder} 中没有附加内容。"));
        }
        add_on.remove()?;
        return say(tr!(lang, "Removed {folder}.", "已移除 {folder}。"));
    }
    say(tr!(lang, "Writing an add-on to {folder}:", "正在把附加内容写入 {folder}："))?;
    say(format!("  {}", lang.list(AddOn::names())))?;
    add_on.install()?;
    let (mut log, context) = (Log::new(user_data.join("logs")), console.context());
    let mut files = args.files.request(None);
    files.add_ons = files.add_ons.or_else(|| add_on.folder.parent().map(Path::to_owned));
    let mut bot = Bot::new(&files, args.thinking.options(), &context);
    console.print(instructions(lang))?;
    loop {
        for Question { name, position } in log.questions() {
            add_on.acknowledge(&name)?;
            match bot.act(&Input::text("<Wesnoth>", position), &context) {
                Ok(actions) => add_on.answer(&name, &to_wml(&actions))?,
                Err(error) => {
                    add_on.answer(&name, GIVE_UP)?;
                    for diagnostic in error.diagnostics() {
                        console.diagnose(diagnostic);
                    }
                }
            }
        }
        std::thread::sleep(PAUSE);
    }
}

fn instructions(lang: Lang) -> &'static str {
    lang.pick(
        "Start Wesnoth, or press F5 on its title screen. In Multiplayer, create a Local Game, tick the\n\
         modification \"warcouncil\", and give a side to the computer player \"warcouncil\".\n\
         Leave this running while you play. Ctrl-C stops it, and the game's own AI then takes over.\n\
         `warcouncil opponent --remove` removes the add-on.\n",
        "启动韦诺之战，或在其标题画面按 F5。在“多人游戏”中创建本地游戏，勾选模组“warcouncil”，\n\
         再把某一方交给电脑玩家“warcouncil”。\n\
         对局期间请保持本程序运行。按 Ctrl-C 停止后，由游戏自己的 AI 接手。\n\
         `warcouncil opponent --remove` 可移除该附加内容。\n",
    )
}

/// The folder that was given, or else the only one that is found.
fn user_data(given: Option<&Path>, lang: Lang) -> std::result::Result<PathBuf, Diagnostic> {
    let found = || Series::of(VERSION).map(user_data_folders).unwrap_or_default();
    let folders = given.map_or_else(found, |folder| vec![folder.to_owned()]);
    let names = lang.list(folders.iter().map(|folder| folder.display().to_string()));
    let message = match &folders[..] {
        [folder] if folder.is_dir() => return Ok(folder.clone()),
        [_] => tr!(lang, "{names} is not a folder", "{names} 不是文件夹"),
        [] => tr!(lang, "found no user folder of Wesnoth {VERSION}", "未找到韦诺之战 {VERSION} 的用户文件夹"),
        _ => tr!(lang, "found several user folders: {names}", "找到多个用户文件夹：{names}"),
    };
    Err(Diagnostic::error(message).hint(lang.pick(
        "give --user-data the folder that `wesnoth --userdata-path` prints",
        "请用 --user-data 指定 `wesnoth --userdata-path` 输出的文件夹",
    )))
}
