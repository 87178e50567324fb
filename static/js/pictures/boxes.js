/** An element's backgrounds, borders and marks, as boxes. */

/** @import { Area, Box, Shape } from "./trace.js" */

const COLOUR = /[a-z]+\([^()]*\)/;
const INNER_RING = /^(.*\)) 0px 0px 0px ([\d.]+)px inset$/;
const INNER_TOP_RULE = /^(.*\)) 0px ([\d.]+)px 0px 0px inset$/;
const SIDES = /** @type {const} */ (["top", "right", "bottom", "left"]);
const BADGE = { height: 11, fill: "#666e7a" };
const BADGE_PEN = { colour: "#fff", size: 9, weight: "600", slant: "normal" };

/**
 * @param {Area} a
 * @param {Area} b
 * @returns {Area}
 */
export function intersect(a, b) {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Area} clip
 * @param {number} opacity
 * @returns {Shape[]}
 */
export function boxesOf(element, style, clip, opacity) {
  const radius = Number.parseFloat(style.borderTopLeftRadius);
  // An inline element has a rectangle on each line that it reaches.
  return [...element.getClientRects()].flatMap((rectangle) => {
    const area = intersect(rectangle, clip);
    const cutOff =
      style.display.startsWith("inline") && area.bottom - area.top < rectangle.height - 1;
    if (cutOff || area.right <= area.left || area.bottom <= area.top) return [];
    const parts = [
      ...background(area, style),
      ...borders(area, style),
      ...lines(area, style, element),
      ...marks(area, style, element),
    ];
    return parts.map((part) => /** @type {Shape} */ ({ radius, opacity, ...part }));
  });
}

/**
 * @param {Area} area
 * @param {CSSStyleDeclaration} style
 * @returns {Partial<Box>[]}
 */
function background(area, { backgroundClip, backgroundColor, backgroundImage, borderBottomWidth }) {
  if (backgroundImage.startsWith("repeating-")) {
    const [colour] = backgroundImage.match(COLOUR) ?? [backgroundColor];
    return [{ area, stroke: { colour, width: 1 }, hatched: true }];
  }
  const spared = backgroundClip.endsWith("padding-box") ? Number.parseFloat(borderBottomWidth) : 0;
  return [{ area: { ...area, bottom: area.bottom - spared }, fill: backgroundColor }];
}

/**
 * @param {Area} area
 * @param {CSSStyleDeclaration} style
 * @returns {Partial<Box>[]}
 */
function borders(area, style) {
  const sides = SIDES.map((side) => ({
    side,
    width: Number.parseFloat(style.getPropertyValue(`border-${side}-width`)),
    colour: style.getPropertyValue(`border-${side}-color`),
  })).filter(({ width }) => width);
  if (sides.length === SIDES.length) {
    return [{ area, stroke: { ...sides[0], dashed: style.borderTopStyle !== "solid" } }];
  }
  return sides.map(({ side, width, colour }) => rule(area, side, width, colour));
}

/**
 * Outlines, inner shadows and underlines. Those of the pointer and the focus are left out.
 * @param {Area} area
 * @param {CSSStyleDeclaration} style
 * @param {Element} element
 * @returns {Partial<Box>[]}
 */
function lines(area, style, element) {
  const found = [];
  if (style.outlineStyle !== "none" && !element.matches(":focus, [data-lit]")) {
    const width = Number.parseFloat(style.outlineWidth);
    const dashed = style.outlineStyle !== "solid";
    found.push({ area, stroke: { colour: style.outlineColor, width, dashed } });
  }
  const ring = style.boxShadow.match(INNER_RING);
  if (ring) found.push({ area, stroke: { colour: ring[1], width: Number(ring[2]) } });
  const top = style.boxShadow.match(INNER_TOP_RULE);
  if (top) found.push(rule(area, "top", Number(top[2]), top[1]));

  const bottom = area.bottom - Number.parseFloat(style.borderBottomWidth);
  const middle = (area.top + bottom) / 2;
  const { textDecorationLine: line, textDecorationColor: colour } = style;
  const width = Number.parseFloat(style.textDecorationThickness) || 1;
  if (line === "underline") {
    const dashed = style.textDecorationStyle !== "solid";
    const under = rule({ ...area, bottom }, "bottom", width, colour);
    found.push(dashed ? { ...under, fill: undefined, stroke: { colour, width, dashed } } : under);
  }
  if (line === "line-through") found.push(rule({ ...area, top: middle }, "top", width, colour));
  return found;
}

/**
 * What css/tokens.css draws with background images.
 * @param {Area} area
 * @param {CSSStyleDeclaration} style
 * @param {Element} element
 * @returns {Partial<Shape>[]}
 */
function marks(area, style, element) {
  const [x, y] = [(area.left + area.right) / 2, (area.top + area.bottom) / 2];
  const [fill] = style.backgroundImage.match(COLOUR) ?? [];
  if (element.matches(".space")) return [{ area: around(x, y, 3, 3), radius: 1.5, fill }];
  if (element.matches(".tab")) return [{ area: around(x, y, area.right - area.left - 6, 1), fill }];
  const count = element.matches(".token.shared") && element.querySelectorAll("[data-id]").length;
  if (!count) return [];
  const text = String(count + 1);
  const badge = around(x, area.bottom - BADGE.height / 2, 3 + 6 * text.length, BADGE.height);
  return [
    { area: badge, radius: 4, fill: BADGE.fill },
    { area: badge, text, pen: { ...BADGE_PEN, family: style.fontFamily }, centred: true },
  ];
}

/**
 * A line along the inside of one edge.
 * @param {Area} area
 * @param {(typeof SIDES)[number]} side
 * @param {number} width
 * @param {string} fill
 */
function rule(area, side, width, fill) {
  const opposite = SIDES[(SIDES.indexOf(side) + 2) % SIDES.length];
  const inwards = side === "top" || side === "left" ? width : -width;
  return { area: { ...area, [opposite]: area[side] + inwards }, radius: 0, fill };
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 */
function around(x, y, width, height) {
  return { left: x - width / 2, right: x + width / 2, top: y - height / 2, bottom: y + height / 2 };
}
