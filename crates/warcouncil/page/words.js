// The page's own words. As in the Rust code, the two languages stand side by side.

let chinese = false;

/** @param {string} english @param {string} inChinese */
export const tr = (english, inChinese) => (chinese ? inChinese : english);

/**
 * Chooses the language, once, before anything is shown.
 * @param {string} lang
 */
export function speak(lang) {
  chinese = lang === "zh";
  document.documentElement.lang = tr("en", "zh-CN");
  for (const element of document.querySelectorAll("[data-zh]")) {
    element.textContent = tr(element.textContent, element.getAttribute("data-zh") ?? "");
  }
  for (const element of document.querySelectorAll("[data-zh-label]")) {
    const label = tr(element.ariaLabel ?? "", element.getAttribute("data-zh-label") ?? "");
    element.ariaLabel = label;
    if (element instanceof HTMLButtonElement) element.title = label;
  }
}

/**
 * How long ago a moment was, such as "5 minutes ago".
 * @param {number} seconds since 1970
 */
export function ago(seconds) {
  const age = Math.max(0, Date.now() / 1000 - seconds);
  /** @type {[Intl.RelativeTimeFormatUnit, number][]} */
  const units = [
    ["day", 86400],
    ["hour", 3600],
    ["minute", 60],
  ];
  const [unit, length] = units.find(([, length]) => age >= length) ?? ["second", 1];
  return new Intl.RelativeTimeFormat(document.documentElement.lang).format(-Math.floor(age / length), unit);
}
