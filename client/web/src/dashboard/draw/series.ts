// The colours of a chart's series, in order.
const SERIES = ["#4da6ff", "#5eead4", "#a3d65c", "#ffd45e", "#ff9a62", "#c58bff", "#7c8aa0"];

export function seriesColour(index: number): string {
  return SERIES[index % SERIES.length] ?? "";
}
