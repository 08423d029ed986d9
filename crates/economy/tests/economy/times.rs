//! Times as people say them.

use warcouncil_economy::{Game, Tick, TimeError, WrittenPlan};

fn game(tick: &str, by: &str) -> Game {
    Game::from_toml(&format!("tick = '{tick}'\nitem.a.time = 1\ngoal = {{ reach.a = 1, by = {by} }}")).unwrap()
}

#[test]
fn times_are_written_as_people_say_them() {
    let cases = [
        ("1s", "9", 206, "3:26"),
        ("1s", "9", 3723, "1:02:03"),
        ("1s", "9", 187_200, "2d 4h"),
        ("1s", "'60h'", 187_200, "52:00:00"),
        ("500ms", "9", 3, "0:01.5"),
        ("1/24s", "9", 3917, "2:43.20"),
        ("6min", "9", 11, "1h 6min"),
        ("4h", "9", 0, "0h"),
        ("4h", "'30d'", 13, "2d 4h"),
        ("4h", "'120 Hours'", 13, "52h"),
        ("1d", "9", 14, "14d"),
    ];
    for (length, by, tick, text) in cases {
        assert_eq!(game(length, by).clock().unwrap().write(Tick(tick)), text);
    }
}

#[test]
fn every_time_that_is_written_reads_back_as_its_tick() {
    for length in ["1s", "48s", "42ms", "1.5s", "1/24s", "1/22.4s", "4/3s", "1/7h", "0.5min", "10min", "8h", "1d", "2w"]
    {
        let game = game(length, "9");
        for tick in (0..200).chain((200..=1_000_000).step_by(4999)).map(Tick) {
            let text = game.clock().unwrap().write(tick);
            assert_eq!(game.parse_time(&text), Ok(tick), "{text} with {length}");
        }
    }
}

#[test]
fn a_clock_time_is_read_in_rules_and_plans() {
    let game = game("1s", "'1:02:03'");
    assert_eq!(game.by(), Tick(3723));
    for plan in ["1:00:05 a", "60:05: a", "a @1:00:05", "Time (s),Order\n60:05,a"] {
        assert_eq!(WrittenPlan::read(&game, plan).unwrap().plan().placements()[0].tick, Tick(3605), "{plan}");
    }
    for text in ["1:5", "1:60", ":30", "1:", "1:00:00:00", "1:30s", "-1:30", "1:30.", "1.5:30"] {
        assert_eq!(game.parse_time(text), Err(TimeError::Malformed), "{text}");
    }
}

#[test]
fn two_fields_are_refused_where_they_could_be_hours_and_minutes() {
    let game = game("6min", "9");
    assert_eq!(game.parse_time("1:30"), Err(TimeError::HoursOrMinutes(1, 30)));
    assert_eq!(game.parse_time("1:30:00"), Ok(Tick(15)));
}

#[test]
fn a_game_without_a_tick_has_no_clock() {
    let game = Game::from_toml("item.a.time = 1\ngoal = { reach.a = 1, by = 1 }").unwrap();
    assert_eq!([game.parse_time("30s"), game.parse_time("0:30")], [Err(TimeError::NoClock), Err(TimeError::NoClock)]);
}
