// The keys of a rules file, for the help. A test holds this list to the schema.

import { byId, fill, make } from "../dom.js";
import { tr } from "../words.js";

/** Each row has an example, which begins with its key, and its meaning in English and in Chinese. */
const SECTIONS = {
  "": [
    ['name = "Village"', "The title. Also label, about and format", "标题。另有 label、about 和 format"],
    ['tick = "1s"', "The game time of one step", "每一刻的游戏时间"],
    ['round_times = "up"', "A time between ticks means the later", "落在两刻之间的时间取后一刻"],
    ['payout = "8h"', "How often yields are paid", "每隔多久结算一次产出"],
    ['clock = "supply"', "Its use leads each line of a list", "列表每行以它的占用量开头"],
  ],
  "[item.NAME]": [
    ["start = 50", "Held at first", "初始数量"],
    ["yields = { gold = 8 }", "What each adds; negative is upkeep", "每个的产出；负数为维护费"],
    ["draws = { ore = 2 }", "What each needs in order to yield", "每个产出时须消耗的原料"],
    ["cap = { barn = 100 }", "Storage; the excess is lost", "仓储上限，超出部分作废"],
    ["yield_cap = { nest = 3 }", "Yields stop at this level", "达到此数量后不再产出"],
    ["tiers = [{ per.base = 16, rate = 1 }]", "Saturation", "饱和：各档的容量与效率"],
    ["boosts = { farm = 2 }", "Multiplies their yields", "使其产出成倍增加"],
    ["speeds = { nexus = 1.5 }", "Speeds an order that uses it", "加速一条占用它的指令"],
    ["holds = { supply = 1 }", "Occupied for as long as it exists", "存在期间一直占用"],
    ['release = "0s"', "It can be let go, as a job can", "可以撤下，如更换工作"],
    ['lasts = "64s"', "It is gone after this time", "经过这段时间后消失"],
    ["sum = { lair = 1, hive = 1 }", "It is worked out from others", "由其他物品合计而得"],
    ['count = "kinds"', 'A sum counts kinds, or all that was "earned"', '合计按种类计，或按累计所得（"earned"）计'],
    ["levels = [{ time = 1 }]", "The terms of each level", "各个等级的条件"],
    ['plural = "archers"', "Its English plural", "英文复数形式"],
  ],
  "[item.NAME], [action.NAME]": [
    [
      'time = "30s"',
      "From order to delivery. An item needs it to be ordered",
      "从下令到完成的时间。有它的物品才能下令",
    ],
    ["cost = { gold = 30 }", "Paid when ordered", "下令时支付"],
    ["gives = { supply = 8 }", "Received on delivery", "完成时获得"],
    ["uses = { barracks = 1 }", "Occupied until delivery", "完成前一直占用"],
    ["requires = { farm = 2 }", "Must be held, and is not consumed", "须拥有，但不消耗"],
    ["limit = 1", "The most orders in a plan", "整个方案中最多下令的次数"],
    ["growth = 1.15", "Each is dearer by this factor", "每次涨价的倍数"],
    ["show = false", "Left out of lists and tables", "不在列表和表格中显示"],
  ],
  "[goal]": [
    ["maximize = { gold = 1 }", "The highest sum at the end", "结束时加权和最大"],
    ["reach = { guard = 6 }", "Or these amounts, soonest", "或尽早达到这些数量"],
    ['by = "10:00"', "The horizon", "时限"],
    ["then.maximize = { worker = 1 }", "Chooses among the best plans", "在同样好的方案中再作选择"],
  ],
  "[[deadline]], [[event]], [[under_way]]": [
    ['at = "10d"', "When", "时间"],
    ["have = { guard = 3 }", "A deadline's least amounts", "期限要求的最少数量"],
    ["lose = { farm = 1 }", "An event's loss. Also gain", "事件造成的损失。另有 gain"],
    ['name = "farm"', "An order under way. Also count", "进行中的指令。另有 count"],
  ],
};

export function listKeys() {
  const row = (/** @type {string[]} */ [example, english = "", chinese = ""]) => [
    make("dt", "", make("code", "", example)),
    make("dd", "", tr(english, chinese)),
  ];
  const sections = Object.entries(SECTIONS).flatMap(([title, rows]) => [
    title && make("h3", "", make("code", "", title)),
    make("dl", "", ...rows.flatMap(row)),
  ]);
  fill(byId("rule-keys"), ...sections);
}
