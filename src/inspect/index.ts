export type { ChartSource } from './charts.js';
export { check, type Finding, type FindingCode } from './check/index.js';
export { type SvgOptions, toSvg } from './diagram/index.js';
export { mountPanel, type Panel, type PanelOptions } from './panel/index.js';
export type { Inspectable } from './probe.js';
