//! The Chinese for the quantities that errors name. The errors carry them as English text, which is public.

/// A quantity in Chinese. A key of a file, such as `max_hp`, stays as it is written there.
pub(super) fn quantity_in_chinese(english: &str) -> &str {
    match english {
        "sides" => "阵营的数量",
        "units" => "单位的数量",
        "times of day" => "时段的数量",
        "hexes in areas" => "各区域中格子的总数",
        "bytes in the position" => "局面的字节数",
        "bytes in one unit" => "单个单位的字节数",
        "bytes of rules on the units" => "各单位规则的总字节数",
        "the current time of day" => "当前时段",
        "the number of abilities" => "能力的数量",
        "the number of advancements" => "升级方向的数量",
        "the number of hexes within all the units' moves" => "所有单位移动范围内格子的总数",
        "the number of hit points at which a rule switches" => "规则中生命值阈值的数量",
        "the number of scripts" => "脚本的数量",
        "the number of tunnels" => "通道的数量",
        "the depth of a formula" => "公式的嵌套层数",
        "a radius" => "半径",
        "the number of specials" => "武器特效的数量",
        "the number of terrains" => "地形的数量",
        "the number of weapons" => "武器的数量",
        "the depth of a condition" => "条件的嵌套层数",
        "the depth of advancements" => "升级的层数",
        "a modifier's addition" => "修正的加值",
        "a modifier's value" => "修正的数值",
        "a factor, in percent," => "以百分比计的乘数",
        "a divisor, in percent," => "以百分比计的除数",
        "a movement cost" => "移动消耗",
        "a vision cost" => "视野消耗",
        "berserk rounds" => "狂暴的轮数",
        "swarm strikes" => "群聚的攻击次数",
        "damage taken" => "承受伤害的比例",
        "healing" => "治疗量",
        key => key,
    }
}
