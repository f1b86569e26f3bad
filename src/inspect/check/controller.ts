import type { Controller } from '../../controller/controller.js';
import type { GraphMotion, GraphNode } from '../../controller/graph.js';
import { graphOf } from '../../controller/parse-controller.js';
import { quote } from '../../runtime/errors.js';
import type { Finding, Report } from './finding.js';
import { checkLinks } from './layer-links.js';
import { checkLayerReach } from './layer-reach.js';

function blendParameters({ tree }: GraphMotion): number[] {
  return tree ? [...tree.parameters, ...tree.children.flatMap(blendParameters)] : [];
}

/** The parameters that conditions name anywhere in a layer's JSON. A muted transition still needs its own. */
function conditionParameters(json: unknown): string[] {
  if (typeof json !== 'object' || json === null) return [];
  const { when = [] } = json as { when?: [string][] };
  return [...when.map(([name]) => name), ...Object.values(json).flatMap(conditionParameters)];
}

/** The findings for a controller. Its layers' machines hide conditions behind guards, so this reads the controller. */
export function checkController(controller: Controller): Finding[] {
  const graph = graphOf(controller);
  const findings: Finding[] = [];
  const used = new Set<number | undefined>();
  for (const { index, source, definition, chart, motions } of graph.layers) {
    for (const parameter of motions.flatMap(blendParameters)) used.add(parameter);
    if (index !== source) continue;
    for (const name of conditionParameters(definition)) used.add(graph.parameterIndex.get(name));
    for (const state of chart.states)
      used
        .add(state.speedParameter)
        .add(state.timeParameter)
        .add(state.cycleOffsetParameter)
        .add(state.mirrorParameter);
    const report: Report<GraphNode> = (code, severity, { path }, text) => {
      const message = `Layer ${quote(definition.name)}${path.length ? `, state ${quote(path.join('.'))}` : ''}: ${text}`;
      findings.push({ code, severity, chart: definition.name, path: [...path], message });
    };
    checkLayerReach(chart, checkLinks(graph, definition, chart, report), report);
  }
  graph.parameters.forEach(({ name, type }, index) => {
    if (used.has(index)) return;
    // A constraint's weight may name a float, and a controller does not show that.
    const isFloat = type === 'float';
    const fix = isFloat ? "If no constraint's weight names it either, remove it." : 'Use it, or remove it.';
    const message = `Parameter ${quote(name)}: no condition, blend tree or state reads it. ${fix}`;
    findings.push({
      code: 'UNUSED_PARAMETER',
      severity: isFloat ? 'info' : 'warning',
      chart: '',
      path: [name],
      message,
    });
  });
  return findings;
}
