// The server's answers about a board, as docs/page.md describes them.

export type Hex = [number, number];
export type Move = { from: Hex; to: Hex };

export interface Unit {
  at: Hex;
  side: number;
  camp: "own" | "ally" | "enemy";
  name: string;
  health: string;
  moves: string;
  experience: string;
  weapons: string;
  notes: string;
}

export interface Scene {
  name: string;
  turn: number;
  time_of_day: string | null;
  next_time_of_day: string | null;
  side: number;
  to_move: number;
  sides: string[];
  units: Unit[];
  svg: { map: string; units: string; moves: string; legend: string };
}

export interface Attack {
  name: string;
  unit: Hex;
  from: Hex;
  weapon: string;
  chance: string;
  risk: string;
  first: string | null;
}

export interface Kill {
  at: Hex;
  terrain: string;
  chance: string;
  proved: boolean;
  this_turn: boolean;
  damage: string;
  colour: string;
  ink: string;
  attacks: Attack[];
  defence?: string;
  threat?: string;
  support?: string;
  svg: { arrows: string; chart: string };
}

export interface Projection {
  total: string;
  units: { name: string; from: Hex; rating: string }[];
}

export interface Finding {
  title: string;
  warnings: string[];
  svg: { heat: string; figures: string; arrows: string; scale: string };
}

export type Kills = Finding & { kills: Kill[] };
export type Power = Finding & { threat: Projection; support: Projection };

/** What to open: the query string of `/api/boards`, and the file if it is sent along. */
export interface Source {
  name: string;
  query: Record<string, string>;
  file?: File;
}
