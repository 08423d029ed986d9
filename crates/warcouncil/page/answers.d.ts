// Generated from the types in crates/report. Do not edit it, but run:
// UPDATE_PAGE_TYPES=1 cargo test -p warcouncil-report page_types

/**
 * The answer to `advise`.
 */
export type Advice = { steps: Array<AdvisedStep>, summary: Array<string>, caveats: string, title: string, warnings: Array<string>, svg: FindingSvg, };

export type AdvisedAttack = { target: Hex, weapon: string, };

export type AdvisedStep = { deed: string, why: string, from: Hex, to: Hex,
/**
 * The edit of `assume` that plays a move or a recruit. An attack has none, since it can end in many ways.
 */
edit: object | null, attack: AdvisedAttack | null, svg: AdvisedStepSvg, };

export type AdvisedStepSvg = { arrows: string, };

/**
 * Any answer about a board.
 */
export type Answer = Scene | Finding | Kills | Power | History | Review | Trials | Advice;

export type Attack = { name: string, unit: Hex, from: Hex, weapon: string, chance: string, risk: string, first: string | null, };

/**
 * How a unit stands to the side that asks.
 */
export type Camp = "own" | "ally" | "enemy";

/**
 * The text of each file that can be saved. Its pictures have the usual width, not that of the screen.
 */
export type Downloads = { json: string | null, csv: string | null, txt: string | null, html: string, };

/**
 * What every other answer has.
 */
export type Finding = { title: string, warnings: Array<string>, svg: FindingSvg, };

export type FindingSvg = { heat: string, figures: string, arrows: string, scale: string, };

export type Hex = [number, number];

/**
 * A moment that the page can go to, with what to say and to draw there.
 */
export type Highlight = { when: { turn: number, side: number, action: number }, lines: Array<string>, at: Hex | null, svg: HighlightSvg, };

export type HighlightSvg = { arrows: string, };

/**
 * The answer to `history`.
 */
export type History = { steps: Array<Highlight>, stopped: string | null, };

/**
 * Only `danger` gives `defence`, `threat` and `support`.
 */
export type Kill = { at: Hex, terrain: string, chance: string, proved: boolean, this_turn: boolean, damage: string, colour: string, ink: string, attacks: Array<Attack>, svg: KillSvg, way?: Way, screen?: string, price?: Price, poison?: string, slow?: string, defence?: string, threat?: string, support?: string, };

export type KillSvg = { arrows: string, chart: string, };

/**
 * The answer to `kill` and `danger`.
 */
export type Kills = { kills: Array<Kill>,
/**
 * Says that unseen enemies are left out, if there is fog.
 */
fog: string | null, title: string, warnings: Array<string>, svg: FindingSvg, };

export type Luck = { side: string, lines: Array<string>, };

/**
 * One picture and its title.
 */
export type Picture = {
/**
 * What it shows, as plain text.
 */
title: string,
/**
 * An `<svg>` element. Its text takes the colour of the page, and users' names in it are escaped.
 */
svg: string, };

/**
 * The answer to `threat` with a hex.
 */
export type Power = { threat: Projection, support: Projection, title: string, warnings: Array<string>, svg: FindingSvg, };

export type Price = { alarms: Array<string>,
/**
 * Each unit's name and last hex, and its chance to die after a kill and without one.
 */
units: Array<[string, string, string, string]>, };

export type Projection = { total: string, units: Array<Rating>, };

export type Rating = { name: string, from: Hex, rating: string, };

export type Result = { text: string,
/**
 * The edit of `assume` that brings it about, once the attacker is on its hex.
 */
edit: object, };

/**
 * The answer to `review`.
 */
export type Review = { title: string, warnings: Array<string>, luck: Array<Luck>, chart_title: string,
/**
 * None, like its chart, if it is not known who stood better.
 */
standing_title: string | null, swings: Array<Highlight>, mistakes: Array<Highlight>, svg: ReviewSvg, };

export type ReviewSvg = { chart: string, standing: string | null, };

/**
 * The answer to `board`.
 */
export type Scene = { name: string, turn: number, time_of_day: string | null, next_time_of_day: string | null, side: number, to_move: number, sides: Array<string>,
/**
 * The numbers of the sides that are not hidden.
 */
listed: Array<number>, units: Array<Unit>,
/**
 * Each edit of `assume`, in words.
 */
edits: Array<string>, svg: SceneSvg, };

export type SceneSvg = { map: string, units: string, moves: string, legend: string, };

/**
 * The result of a plan or a sweep.
 */
export type SearchResult = { status: SearchStatus, headline: string, summary: Array<string>, seconds: number, pictures: Array<Picture>,
/**
 * The table.
 */
html: string | null,
/**
 * A plan as a table with a short row for each order.
 */
list: string | null,
/**
 * Whether the list is the better first view.
 */
list_first: boolean,
/**
 * Where a plan that was checked lost ground, as a table.
 */
losses: string | null, files: Downloads, };

/**
 * The page tells a finished search from one that could go on. Whether the latter has a plan is in the headline.
 */
export type SearchStatus = "optimal" | "infeasible" | "stopped";

export type Step = { action: string, cases: Array<[string, string, string]>, };

/**
 * One weapon of an attack that can be made now.
 */
export type Trial = { weapon: string, from: Hex, results: Array<Result>, };

/**
 * The answer to `fight`. It has a trial for each weapon that was compared and can attack now.
 */
export type Trials = { trials: Array<Trial>, title: string, warnings: Array<string>, svg: FindingSvg, };

export type Unit = { at: Hex, side: number, camp: Camp, type_id: string, name: string, health: string, moves: string, experience: string, weapons: string, notes: string, petrified: boolean, };

export type Way = { summary: string, step_count: number, steps: Array<Step>, };
