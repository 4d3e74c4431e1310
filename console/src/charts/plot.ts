// The chart library is a script of its own, so that a page without a chart does not wait for it.
export { axisX, barX, barY, gridX, plot, rect, rectY, ruleX, ruleY, text } from "@observablehq/plot";
