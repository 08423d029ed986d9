//! Builds a small economy in code, finds its best plan, and asks how dear a farm may be before it stops paying.

use warcouncil_economy::Rules;
use warcouncil_planner::analysis::{Variation, sweep};
use warcouncil_planner::{Options, Outcome, solve};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut rules = Rules::new();
    rules.item("gold").start(50);
    rules.item("hall").start(1).yields("gold", 20);
    rules.item("farm").time(1).cost("gold", 40).yields("gold", 8);
    rules.item("barracks").time(2).cost("gold", 60);
    rules.item("guard").time(1).cost("gold", 25).uses("barracks", 1).yields("gold", -1);
    rules.maximize("guard", 1).by(20);
    let game = rules.check()?;

    let Outcome::Optimal(best) = solve(&game, &Options::default())?.outcome else {
        return Err("no plan was proved best".into());
    };
    println!("{} guards at most:", game.value(best.objective));
    for placement in best.plan.placements() {
        println!("  tick {}: {} {}", placement.tick, placement.count, game[placement.order].name);
    }

    let prices = [Variation::new("item.farm.cost.gold", [20, 40, 80, 160])];
    let farm = game.order_named("farm").ok_or("farms can be ordered")?;
    for variant in sweep(&rules, &prices, &Options::default(), || ())?.variants {
        let farms = variant.plan().map_or(0, |plan| plan.total(farm));
        println!("at {} gold each, the best plan has {farms} farms", variant.values[0]);
    }
    Ok(())
}
