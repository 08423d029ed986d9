// The game paints the team colour of its units magenta, to be replaced when they are drawn. This replaces it.

import { request } from "../host.js";

/** @type {Record<string, number[]>} */
const TEAMS = { own: [30, 120, 240], ally: [0, 170, 145], enemy: [225, 25, 25] };

/** @type {Map<string, Promise<string>>} */
const dyed = new Map();

/** @param {number} red @param {number} green @param {number} blue */
function isTeamColour(red, green, blue) {
  // The shades run from dark to pure magenta with no green, and from there to white with all the red.
  const hue = (blue - green) / (red - green);
  return red > green && hue > 0.3 && hue < 0.62 && (green === 0 || red > 232);
}

/** @param {string} url @param {number[]} team */
async function dye(url, team) {
  const image = await createImageBitmap(await (await request(url)).blob());
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) return url;
  context.drawImage(image, 0, 0);
  const picture = context.getImageData(0, 0, image.width, image.height);
  for (let at = 0; at < picture.data.length; at += 4) {
    const [red = 0, green = 0, blue = 0] = picture.data.subarray(at, at + 3);
    if (!isTeamColour(red, green, blue)) continue;
    const shade = team.map((part) => green + ((red - green) * part) / 255);
    picture.data.set(shade, at);
  }
  context.putImageData(picture, 0, 0);
  return canvas.toDataURL();
}

/**
 * Gives each unit's picture the colour of its camp.
 * @param {Element} units
 */
export function dyeSprites(units) {
  if (dyed.size > 2000) dyed.clear();
  for (const [camp, team] of Object.entries(TEAMS)) {
    for (const image of units.querySelectorAll(`.${camp} image`)) {
      const url = image.getAttribute("href") ?? "";
      const picture = dyed.get(url + camp) ?? dye(url, team).catch(() => url);
      dyed.set(url + camp, picture);
      image.removeAttribute("href");
      picture.then((source) => image.setAttribute("href", source));
    }
  }
}
