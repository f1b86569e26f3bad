import { COLOURS, type Colours, drawingRules } from '../diagram/colours.js';
import { FONT } from '../diagram/text.js';

function variables(theme: 'light' | 'dark'): string {
  const colours = Object.entries(COLOURS[theme]).map(([role, colour]) => `--${role}:${colour};`);
  return `color-scheme:${theme};${colours.join('')}`;
}

/** The panel's style sheet. Important rules on the host are the only ones that a page's own cannot outrank. */
export function panelStyle(): string {
  const roles = Object.fromEntries(Object.keys(COLOURS.light).map((role) => [role, `var(--${role})`])) as Colours;
  return `
:host {
  all: initial !important; direction: ltr !important; display: block !important; position: relative !important;
  visibility: inherit !important; width: 100% !important; height: 100% !important;
  container-type: size !important; contain: strict !important; contain-intrinsic-size: 420px 560px !important;
}
:host::before, :host::after { content: none !important; }
.panel { ${variables('light')} }
.panel[data-theme=dark] { ${variables('dark')} }
@media (prefers-color-scheme: dark) { .panel[data-theme=auto] { ${variables('dark')} } }
* { box-sizing: border-box; scrollbar-width: thin; scrollbar-color: var(--border) transparent; }
[hidden] { display: none !important; }
.panel {
  position: absolute; inset: 0; display: grid; background: var(--page); color: var(--text);
  grid-template: "head" auto "layers" auto "canvas" minmax(0, 1fr) "values" auto "lists" clamp(96px, 29%, 260px) / minmax(0, 1fr);
  font: 12px / 1.4 system-ui, ${FONT}; font-variant-numeric: tabular-nums;
}
ul, ol, h2, p { margin: 0; padding: 0; list-style: none; }
b, i, em { font-style: normal; font-weight: 600; unicode-bidi: isolate; }
button {
  height: 26px; padding: 0 8px; border: 1px solid var(--faint); border-radius: 6px; background: var(--surface);
  color: inherit; font: inherit; white-space: nowrap; cursor: pointer; touch-action: manipulation;
}
button:hover { border-color: var(--line); }
button[aria-pressed=true] { color: var(--accent); }
:focus-visible { outline: 2px solid var(--flash); outline-offset: -2px; }

header { grid-area: head; display: flex; gap: 8px; align-items: center; padding: 5px 8px; border-bottom: 1px solid var(--faint); }
.title { flex: 1; min-width: 0; line-height: 1.25; }
.title > * { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.title b { font-size: 13px; }
.title span { color: var(--muted); font-size: 11px; }
.route { min-height: 15px; color: var(--accent); font-weight: 600; }
.tools, .tools span { display: flex; }
.tools { gap: 6px; }
.tools button { display: grid; place-items: center; width: 28px; padding: 0; border-radius: 0; margin-left: -1px; }
.tools button:hover { z-index: 1; }
.tools button:first-child { border-top-left-radius: 6px; border-bottom-left-radius: 6px; }
.tools button:last-child { border-top-right-radius: 6px; border-bottom-right-radius: 6px; }
.tools .speed { width: 44px; }
.tools svg { width: 16px; fill: none; stroke: currentColor; stroke-width: 1.5; stroke-linecap: round; stroke-linejoin: round; }
.layers { grid-area: layers; display: flex; gap: 4px; padding: 5px 8px; overflow-x: auto; border-bottom: 1px solid var(--faint); }
.layers:empty, .values:empty, .message:empty, .status:empty { display: none; }
.layers button { flex: none; height: 22px; max-width: 200px; overflow: hidden; text-overflow: ellipsis; }
.layers button[aria-pressed=true] { border-color: var(--accent); }

.canvas { grid-area: canvas; position: relative; display: grid; place-content: end start; overflow: hidden; overflow: clip; }
.drawing {
  position: absolute; inset: 0; width: 100%; height: 100%; cursor: grab; user-select: none; -webkit-user-select: none;
  touch-action: none; font-family: ${FONT}; font-variant-numeric: normal; text-rendering: geometricPrecision;
}
[aria-busy] .scene { opacity: .3; transition: opacity .2s .2s; }
.message { position: absolute; inset: auto 16px 16px; color: var(--muted); text-align: center; pointer-events: none; }
.labels { position: absolute; right: 6px; bottom: 6px; height: 24px; border-color: var(--border); }
.status {
  position: sticky; bottom: 8px; margin: 8px 72px 8px 8px; padding: 3px 8px; pointer-events: none;
  border: 1px solid var(--border); border-radius: 6px; background: var(--surface); overflow-wrap: anywhere;
}
${drawingRules('.drawing', roles)}
.drawing .wire { pointer-events: none; }
.drawing :is(.parent, .region) > .box { pointer-events: stroke; }
.drawing [role=button] { cursor: pointer; }
.drawing [role=button] > .box { stroke: var(--action); }
.drawing [role=button] .name { text-decoration: underline; }
.drawing [role=button]:hover > .box { stroke: var(--text); }
.drawing [data-state][data-active] > .box { stroke: var(--accent); stroke-width: 1.5; }
.drawing .leaf[data-state][data-active] > .box { fill: var(--active); stroke-width: 2.2; }
.drawing .parent[data-active] .name { fill: var(--accent); }
.drawing:focus-visible #cursor > .box { stroke: var(--flash); stroke-width: 3.5; }
.drawing .joint { fill: var(--line); }
.drawing .band { fill: var(--flash); fill-opacity: 0; }
.drawing .progress { fill: var(--accent); fill-opacity: .33; }
.drawing [data-taken] .line { stroke: var(--flash); stroke-width: 2.6; }
.drawing [data-taken] .head { fill: var(--flash); stroke: var(--flash); stroke-width: 1.5; }
.drawing [data-taken] .band { fill-opacity: .35; }
.badge circle { fill: var(--accent); }
.badge path { stroke: var(--page); stroke-width: 1.8; }
[data-finding=error] .badge circle { fill: var(--bad); }
@media (prefers-reduced-motion: no-preference) {
  .glide { transition: transform .3s ease-out; }
  .drawing :is(.wire, .row):not([data-taken]) > :is(.line, .head, .band) { transition: stroke .3s, stroke-width .3s, fill-opacity .3s; }
}

.values { grid-area: values; display: flex; flex-wrap: wrap; gap: 3px; max-height: 72px; padding: 5px 8px; overflow: auto; border-top: 1px solid var(--faint); }
.values li { padding: 0 6px; border: 1px solid var(--faint); border-radius: 9px; background: var(--surface); font-size: 11px; overflow-wrap: anywhere; }
.values b { color: var(--muted); font-weight: 400; }
.values [data-kind=on] { border-color: var(--accent); background: var(--active); }

.sections { grid-area: lists; display: flex; flex-direction: column; min-height: 0; border-top: 1px solid var(--faint); }
nav { display: flex; flex: none; border-bottom: 1px solid var(--faint); }
nav button { border: 0; border-radius: 0; background: none; padding: 0 10px; color: var(--muted); font-weight: 600; }
nav button[aria-pressed=true] { color: var(--text); box-shadow: inset 0 -2px var(--accent); }
.sections .alert { color: var(--accent); }
section { display: none; flex: 1; flex-direction: column; min-height: 0; }
section.chosen { display: flex; }
h2 { display: none; padding: 7px 10px 3px; color: var(--muted); font-size: 11px; letter-spacing: .06em; text-transform: uppercase; }
section > :last-child { overflow: auto; padding: 2px 0; }
section > :empty::before { content: attr(data-empty); display: block; padding: 4px 10px; color: var(--muted); }
section li {
  --fill: 0%; display: flex; flex-wrap: wrap; gap: 0 10px; padding: 2px 10px 2px 8px; border-left: 3px solid transparent;
  background: linear-gradient(var(--accent), var(--accent)) 0 100% / var(--fill) 2px no-repeat; overflow-wrap: anywhere;
}
section li span { margin-left: auto; color: var(--muted); }
li[data-kind=idle] b, li[data-kind=clip] b, li[data-kind=fade] b, li[data-kind=reset] b { font-weight: 400; }
li[data-kind=clip], li[data-kind=fade] { margin-left: 16px; }
li[data-kind=failed] { border-color: var(--guard); }
li[data-kind=failed] span { color: var(--guard); }
li[data-kind=waiting], li[data-kind=warning] { border-color: var(--accent); }
li[data-kind=waiting] span { color: var(--text); }
li[data-kind=outranked] { border-color: var(--flash); }
li[data-kind=outranked] span { color: var(--flash); }
li[data-kind=taken] { border-color: var(--good); }
li[data-kind=threw], li[data-kind=refused], li[data-kind=error] { border-color: var(--bad); }
li[data-kind=threw] span, li[data-kind=refused] b { color: var(--bad); }
.timeline i { min-width: 36px; color: var(--muted); font-weight: 400; text-align: right; }
.timeline em:empty { display: none; }
.findings [data-kind=info] b { color: var(--muted); }
.findings li { display: block; margin: 3px 0; cursor: pointer; }

@container (width < 400px) { .tools { gap: 3px; } .tools button { width: 24px; } .tools .speed { width: 40px; } }
@container (width < 340px) { header { flex-wrap: wrap; } .title { flex-basis: 100%; } }
@container (width >= 760px) and (aspect-ratio > 1.1) {
  .panel { grid-template: "head head" auto "layers lists" auto "canvas lists" minmax(0, 1fr) "values lists" auto / minmax(0, 1fr) clamp(300px, 28%, 420px); }
  .sections { border-top: 0; border-left: 1px solid var(--faint); }
  nav { display: none; }
  h2 { display: block; }
  section { display: flex; flex: 2; }
  section:first-of-type { flex: 3; }
  section:last-of-type { flex: none; max-height: 30%; }
  section + section { border-top: 1px solid var(--faint); }
}`;
}
