//! Help in Chinese. The English help is the doc comments of the options, and `zh.txt` translates it line by line.

use clap::{Arg, Command};

/// Pairs of lines, English above Chinese, with a blank line after each pair.
const CATALOGUE: &str = include_str!("zh.txt");
const TEMPLATE: &str = "{about-with-newline}\n用法：{usage}\n\n{all-args}{after-help}";

fn translation(english: &str) -> Option<&'static str> {
    let mut lines = CATALOGUE.lines();
    lines.find(|line| *line == english).and_then(|_| lines.next())
}

/// Lines that are indented are commands to type, and stay as they are.
fn is_prose(line: &str) -> bool {
    !line.is_empty() && !line.starts_with(' ')
}

fn translated(text: &impl ToString) -> String {
    let text = text.to_string();
    let lines = text.lines().map(|line| if is_prose(line) { translation(line).unwrap_or(line) } else { line });
    lines.collect::<Vec<_>>().join("\n")
}

/// The same command, with all of its help in Chinese.
pub fn in_chinese(mut command: Command) -> Command {
    // Building adds `--help` and `help`, which have English texts of their own.
    command.build();
    translate_command(command)
}

fn translate_command(command: Command) -> Command {
    let (about, examples) = (command.get_about().map(translated), command.get_after_help().map(translated));
    let mut command = command.help_template(TEMPLATE).subcommand_help_heading("子命令").long_about(None);
    if let Some(about) = about {
        command = command.about(about);
    }
    if let Some(examples) = examples {
        command = command.after_help(examples);
    }
    command.mut_args(translate_option).mut_subcommands(translate_command)
}

fn translate_option(option: Arg) -> Arg {
    let mut help = option.get_help().map(translated).unwrap_or_default();
    let heading = match option.get_help_heading() {
        Some(english) => translation(english),
        None if option.is_positional() => Some("参数"),
        None => Some("选项"),
    };
    let takes_value = option.get_action().takes_values();
    if takes_value {
        let choices: Vec<String> = option.get_possible_values().iter().map(|value| value.get_name().into()).collect();
        if !choices.is_empty() {
            help += &format!(" [可选：{}]", choices.join("、"));
        }
        help.extend(option.get_default_values().iter().map(|value| format!(" [默认：{}]", value.display())));
    }
    let option = option.help(help).long_help(None).hide_default_value(takes_value).hide_possible_values(takes_value);
    match heading {
        Some(heading) => option.help_heading(heading),
        None => option,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use clap::CommandFactory;

    use super::*;

    fn collect_prose(command: &Command, lines: &mut BTreeSet<String>) {
        let texts = command.get_arguments().map(Arg::get_help).chain([command.get_about(), command.get_after_help()]);
        for text in texts.flatten() {
            lines.extend(text.to_string().lines().filter(|line| is_prose(line)).map(String::from));
        }
        lines.extend(command.get_arguments().filter_map(Arg::get_help_heading).map(String::from));
        for subcommand in command.get_subcommands() {
            collect_prose(subcommand, lines);
        }
    }

    #[test]
    fn the_catalogue_has_every_help_text_and_no_other() {
        let (mut command, mut wanted) = (crate::cli::Cli::command(), BTreeSet::new());
        command.build();
        collect_prose(&command, &mut wanted);
        let listed: BTreeSet<String> = CATALOGUE.lines().step_by(3).map(String::from).collect();
        let (missing, stale): (Vec<_>, Vec<_>) =
            (wanted.difference(&listed).collect(), listed.difference(&wanted).collect());
        assert!(missing.is_empty() && stale.is_empty(), "zh.txt lacks {missing:#?}\nand no longer needs {stale:#?}");
    }
}
