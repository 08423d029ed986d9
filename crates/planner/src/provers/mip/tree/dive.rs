//! Follows one node down the tree, and leaves the other side of each fork for later.

use std::sync::Arc;

use super::branch::Branch;
use super::branching::{Choice, Experience, Fork, Lesson};
use super::node::{Decision, Level, Node, Path};
use crate::budget::{Budget, Work};
use crate::model::{Incumbent, Problem};
use crate::provers::mip::simplex::Ending;

/// Narrowing by prices can go on in tiny steps, so a node is solved again only this often for it.
const MOST_RESOLVES: u32 = 3;
/// A dive that forks this often on one count is going round in circles.
const MOST_FORKS: u8 = 4;
const LONGEST_STINT: Work = 60_000;
/// Losses overlap, so a node's promise counts only this share of their sum.
const ROUNDING_SHARE: f64 = 0.5;

/// One dive, with its own copies of what dives learn, so that it does the same on any thread.
pub struct Dive<'a> {
    pub problem: &'a Problem<'a>,
    pub budget: &'a Budget<'a>,
    pub incumbent: Incumbent,
    pub experience: Experience,
    /// The dive ends where the relaxation falls below this.
    pub floor: Level,
    pub left: Vec<Node>,
    /// Where the dive is to go on, if it has had its stint.
    pub paused: Option<Node>,
    pub work: Work,
}

impl<'a> Dive<'a> {
    pub fn new(problem: &'a Problem, budget: &'a Budget, incumbent: &Incumbent, experience: Experience) -> Self {
        let incumbent = Incumbent { best: None, ..*incumbent };
        Self { problem, budget, incumbent, experience, floor: Level::LOWEST, left: Vec::new(), paused: None, work: 0 }
    }

    /// Counts the work that `task` does.
    pub fn metered<T>(&mut self, branch: &mut Branch, task: impl FnOnce(&mut Self, &mut Branch) -> T) -> T {
        let (work, pivots) = (branch.work(), branch.simplex.pivots);
        let result = task(self, branch);
        self.work += branch.work() - work;
        self.budget.pivots.add(branch.simplex.pivots - pivots);
        result
    }

    pub fn descend(&mut self, branch: &mut Branch, node: Node) {
        let pause_at = branch.work() + LONGEST_STINT;
        branch.load(&node);
        let mut next = Some(node);
        let mut forks = vec![0u8; branch.program.width()];
        while let Some(mut node) = next.take() {
            let mark = branch.domain.mark();
            let Some(mut fork) = self.examine(branch, &mut node) else { break };
            if fork[1].loss < fork[0].loss {
                fork.swap(0, 1);
            }
            let (path, basis) =
                (Path::extend(node.path.take(), &branch.domain, mark), Arc::new(branch.simplex.basis()));
            let rounding = (branch.rounding_loss(&self.experience) - fork[0].loss).max(0.0) * ROUNDING_SHARE;
            let [better, worse] = fork.map(|decision| Node {
                path: Some(path.clone()),
                decision: Some(decision),
                basis: basis.clone(),
                origin: branch.origin.clone(),
                rounding,
                ..node
            });
            self.left.push(worse);
            forks[fork[0].column] += 1;
            if better.promise() < self.floor || self.budget.is_spent() {
                self.left.push(better);
            } else if forks[fork[0].column] >= MOST_FORKS {
                // Large counts can give way to each other one by one, and never all be whole.
                self.round_off(branch);
                self.left.push(better);
            } else if branch.work() > pause_at {
                self.paused = Some(better);
            } else {
                next = Some(better);
            }
        }
    }

    /// Solves and narrows a node, and updates its bound and level. `None` if nothing wanted is left in it.
    fn examine(&mut self, branch: &mut Branch, node: &mut Node) -> Option<Fork> {
        self.budget.nodes.add(1);
        let mut pending = node.decision;
        let mut lesson = node.decision.filter(|decision| decision.distance != 0.0);
        let (mut resolves, trials_until) = (0, branch.work() + LONGEST_STINT);
        loop {
            let ending = self.relax(branch, pending.take(), &mut node.bound);
            self.learn(lesson.take(), node.level, ending.map(|_| branch.level()));
            if ending? != Ending::Optimal {
                return self.fork_blindly(branch);
            }
            node.level = branch.level();
            if branch.tell_changes() && resolves < MOST_RESOLVES {
                resolves += 1;
                continue;
            }
            match branch.choose(&mut self.experience, self.incumbent.wanted, trials_until) {
                Choice::Fork(fork) => return Some(fork),
                Choice::Forced(decision) => pending = Some(decision),
                // Plans can get better by one at a time for ever, and only between nodes are the limits looked at.
                Choice::Whole if self.offer(branch) && branch.work() < trials_until => {}
                Choice::Whole => return self.fork_blindly(branch),
            }
        }
    }

    /// Applies a decision, solves the relaxation and narrows by its prices. `None` if nothing wanted is left.
    pub fn relax(&mut self, branch: &mut Branch, decision: Option<Decision>, bound: &mut i128) -> Option<Ending> {
        let wanted = self.incumbent.wanted;
        (*bound >= wanted && !self.incumbent.is_satisfied()).then_some(())?;
        decision.map_or(Ok(()), |decision| branch.domain.narrow(decision.column, decision.range)).ok()?;
        branch.domain.want(wanted).and_then(|()| branch.domain.propagate()).ok()?;
        branch.tell_changes();
        let mut ending = branch.solve(wanted);
        let mut certificate = branch.certify(ending, wanted, self.problem.pruning.prices);
        if ending != Ending::Optimal && certificate.bound >= wanted {
            // The pivots' rounding error may be to blame.
            branch.simplex.refresh();
            ending = branch.solve(Incumbent::ANYTHING);
            certificate = branch.certify(ending, wanted, self.problem.pruning.prices);
        }
        *bound = certificate.bound.min(*bound);
        (*bound >= wanted).then_some(())?;
        certificate.narrowed.iter().try_for_each(|&(variable, range)| branch.domain.narrow(variable, range)).ok()?;
        branch.domain.propagate().ok()?;
        Some(ending)
    }

    fn learn(&mut self, decision: Option<Decision>, before: Level, after: Option<Level>) {
        let wanted = Some(self.incumbent.wanted).filter(|&wanted| wanted != Incumbent::ANYTHING);
        if let (Some(decision), Some(after)) = (decision, after.or(wanted.map(Level::of))) {
            self.experience.learn(Lesson::new(&decision, before.above(after)));
        }
    }

    fn fork_blindly(&mut self, branch: &Branch) -> Option<Fork> {
        let fork = branch.plain_fork();
        if fork.is_none() {
            self.offer(branch);
        }
        fork
    }

    /// Replays the relaxation's counts, rounded. Returns whether that gave a better plan.
    pub fn offer(&mut self, branch: &Branch) -> bool {
        let count_of = |column: usize| {
            let is_rounded_up =
                (branch.nearest(column) - branch.origin_of(column)) as f64 > branch.value(column) + 1e-3;
            let least = branch.domain.ranges()[column].least;
            (branch.nearest(column) - i128::from(is_rounded_up)).max(least)
        };
        self.incumbent.offer(self.problem, self.problem.plan(branch.program.placements(count_of)))
    }
}
