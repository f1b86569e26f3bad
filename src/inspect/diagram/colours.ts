import { FramechartError, quote } from '../../runtime/errors.js';

/** `auto` follows the viewer's system. */
export type Theme = 'light' | 'dark' | 'auto';

const light = {
  page: '#f6f8fb',
  surface: '#ffffff',
  parent: 'rgba(70,100,150,0.045)',
  label: '#f4f7fb',
  border: '#aab5c6',
  faint: '#dbe1eb',
  line: '#738199',
  text: '#1a2332',
  muted: '#5a687e',
  guard: '#7b3fc4',
  action: '#0b7264',
  accent: '#a65f00',
  active: '#ffeab8',
  flash: '#1670e0',
  good: '#177a3e',
  bad: '#c62f35',
};

/** The colours of the drawing and the panel, by role. */
export type Colours = typeof light;

/** The colours of each theme. */
export const COLOURS: Record<'light' | 'dark', Colours> = {
  light,
  dark: {
    page: '#10151e',
    surface: '#263143',
    parent: 'rgba(130,160,210,0.03)',
    label: '#1b2331',
    border: '#55657f',
    faint: '#2e394c',
    line: '#7c8ba4',
    text: '#e8edf5',
    muted: '#97a4b9',
    guard: '#cfaaff',
    action: '#72d6c2',
    accent: '#f5b942',
    active: '#4d3d17',
    flash: '#6cb6ff',
    good: '#5fd38d',
    bad: '#ff8585',
  },
};

/** The theme that an option names, or an error that lists the valid ones. */
export function themeOf(theme: unknown = 'auto'): Theme {
  if (theme === 'light' || theme === 'dark' || theme === 'auto') return theme;
  throw new FramechartError('BAD_ARGUMENT', `There is no theme ${quote(theme)}. Use "light", "dark" or "auto".`);
}

/** The rules that colour a drawing, each confined to `scope`. */
export function drawingRules(scope: string, colours: Colours): string {
  const { page, surface, parent, label, border, faint, line, text, muted, guard, action } = colours;
  return [
    `.paper{fill:${page}}`,
    `.box{fill:${surface};stroke:${border};stroke-width:1.2}`,
    `.root>.box{fill:none;stroke:${faint}}`,
    `.parent>.box{fill:${parent}}`,
    '.region>.box{stroke-dasharray:5 4}',
    `.label>.box{fill:${label};stroke:${border};stroke-opacity:.55;stroke-width:1}`,
    `.any>.box{fill:${label};stroke:${line};stroke-width:1;stroke-dasharray:2 2}`,
    '.band{fill:none}',
    `.rule{stroke:${border};stroke-opacity:.45}`,
    `.line,${scope} .ring{fill:none;stroke:${line};stroke-width:1.3}`,
    `.head{fill:${line}}`,
    `.dot{fill:${text}}`,
    `.name,${scope} .event{fill:${text};font-weight:700}`,
    `.guard{fill:${guard}}`,
    `.action{fill:${action}}`,
    `.note{fill:${muted}}`,
  ]
    .map((rule) => `${scope} ${rule}`)
    .join('\n');
}
