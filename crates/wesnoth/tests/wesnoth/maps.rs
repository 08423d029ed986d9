//! Maps and terrain.

use warcouncil_tactics::{Footing, Hex, SideId};
use warcouncil_wesnoth::{Error, Map, MapFault, Recruit};

use crate::core;

fn parse(text: &str) -> Result<Map, Error> {
    Map::parse("hill.map".as_ref(), text)
}

fn fault(text: &str) -> MapFault {
    let error = parse(text).unwrap_err();
    assert!(error.to_string().starts_with("hill.map: "));
    let Error::Map { fault, .. } = error else { panic!("{error}") };
    fault
}

fn footing(variation: &str, code: &str) -> Footing {
    let data = core();
    let board = data.board(&parse(&format!("border_size=0\n{code}")).unwrap());
    let mut recruit = Recruit::new("Warden");
    recruit.variation = variation.into();
    data.unit(&recruit, SideId(1), Hex::new(1, 1), &board).unwrap().footing[0]
}

#[test]
fn old_headers_padding_and_editor_scenarios_give_the_same_map() {
    let rows = "Gg, Gg, Gg, Gg\nGg, 2 Kud, well 1 Hh^Fp, Gg\nGg, Gg, Gg, Gg\n";
    let map = parse(rows).unwrap();
    assert_eq!(
        (map.size(), map.location("2"), map.location("well")),
        ((2, 1), Some(Hex::new(1, 1)), Some(Hex::new(2, 1)))
    );
    assert_eq!(parse(&format!("border_size=1\nusage=map\n\n{}", rows.replace(',', "     ,"))).unwrap(), map);
    assert_eq!(parse(&format!("# editor\nid=a\nmap_data=\"{rows}\"\n[label]\n[/label]")).unwrap(), map);
    assert_eq!(parse(&format!("[multiplayer]\nmap_data=\"{rows}\"\n[/multiplayer]")).unwrap(), map);
}

#[test]
fn a_bad_map_names_the_file_and_the_cell() {
    let with = |cell: &str| fault(&format!("Gg, Gg, Gg, Gg\nGg, Gg, {cell}, Gg\nGg, Gg, Gg, Gg"));
    for cell in ["Grass", "Gg^Forest", "", "Gg^", "Gg^Fp^Vh", "Gg，Gg"] {
        assert_eq!(with(cell), MapFault::BadCell { x: 2, y: 1, cell: cell.into() });
    }
    assert_eq!(with("Gg, Gg"), MapFault::Ragged { y: 1, found: 5, expected: 4 });
    assert_eq!(fault(""), MapFault::Empty);
    assert_eq!(fault("Gg, Gg\nGg, Gg"), MapFault::Empty);
    assert_eq!(fault(&"Gg, Gg, Gg\n".repeat(1003)), MapFault::TooLarge);
}

#[test]
fn nested_aliases_are_spliced_flat() {
    assert_eq!(footing("", "Wwf").cost, 1);
    assert_eq!(footing("", "Gg^Fpa").cost, 2);
    assert_eq!(footing("", "Wwf^Fpa").cost, 3);
    assert_eq!(footing("", "Hh^Fp"), Footing::new(2, 70));
}

#[test]
fn a_negative_defence_caps_mixed_terrain() {
    assert_eq!(footing("mounted", "Hh").defence, 40);
    assert_eq!(footing("mounted", "Hh^Fp").defence, 30);
}

#[test]
fn missing_entries_and_circular_aliases_give_nothing() {
    assert_eq!(footing("", "Ql"), Footing::IMPASSABLE);
    assert_eq!(footing("", "Oo"), footing("", "Gg"));
}

#[test]
fn unknown_terrain_is_noted() {
    let board = core().board(&parse("border_size=0\nGg^Vh, Hh^Zz, Zz").unwrap());
    let facts = board.terrains.iter().map(|terrain| (&*terrain.class, terrain.heals, terrain.notes.len()));
    assert_eq!(facts.collect::<Vec<_>>(), [("village", 8, 0), ("hills", 0, 1), ("impassable", 0, 1)]);
}

#[test]
fn rows_of_codes_make_the_same_map_as_its_text() {
    let text = "Gg,Gg,Gg,Gg\nGg,Hh,1 Kh,Gg\nGg,Hh^Fp,Hh,Gg\nGg,Gg,Gg,Gg";
    let map = Map::new(&[vec!["Hh", "1 Kh"], vec!["Hh^Fp", "Hh"]]).unwrap();
    assert_eq!(map, Map::parse("map".as_ref(), text).unwrap());
    assert_eq!(Map::new(&[vec!["Hh"], vec![]]), Err(MapFault::Ragged { y: 2, found: 0, expected: 1 }));
    assert_eq!(Map::new(&[]), Err(MapFault::Empty));
}
