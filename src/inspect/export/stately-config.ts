import { type ChartSource, chartsOf } from '../charts.js';
import { machineConfig, XSTATE_5 } from './machine-config.js';
import { PortableChart } from './portable-chart.js';

/**
 * JavaScript source to paste into Stately's editor: one `createMachine` call for each chart. Guards, actions and
 * actors appear by name, inline ones too. Their code and the context are left out.
 */
export function toStatelyConfig(source: ChartSource): string {
  const calls = chartsOf(source).map(({ name, machine }, index) => {
    const json = JSON.stringify(machineConfig(new PortableChart(name, machine), XSTATE_5), null, 2);
    // In JavaScript, unlike JSON, this key sets the object's prototype unless it is computed.
    const literal = json.replace(/^( *)"__proto__":/gm, '$1["__proto__"]:');
    return `export const machine${index ? index + 1 : ''} = createMachine(${literal});\n`;
  });
  return ['import { createMachine } from "xstate";\n', ...calls].join('\n');
}
