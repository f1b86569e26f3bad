import { FIELD, type Fighter } from '../game/fighter.js';
import { GUARD_HEALTH } from '../game/guard.js';
import { KNIGHT_HEALTH } from '../game/knight.js';
import type { Prediction } from '../net/prediction.js';

const present = ({ chart }: Fighter): boolean => chart.curState !== 'away';

/** Draws the field from above: each character where it is predicted to be, under the name of its chart's state. */
export function draw(pen: CanvasRenderingContext2D, { world, confirmed, player }: Prediction): void {
  const { width, clientWidth } = pen.canvas;
  const scale = width / (2 * FIELD + 3);
  const circle = (x: number, y: number, radius: number): void => {
    pen.beginPath();
    pen.arc(x * scale, y * scale, radius * scale, 0, 2 * Math.PI);
  };
  const figure = ({ body: { x, y, health }, chart }: Fighter, fullHealth: number, colour: string): void => {
    pen.fillStyle = colour;
    pen.globalAlpha = health > 0 ? 1 : 0.35;
    circle(x, y, 0.45);
    pen.fill();
    pen.fillRect((x - 0.5) * scale, (y + 0.6) * scale, (scale * health) / fullHealth, 0.12 * scale);
    pen.fillText(chart.curState, x * scale, (y - 0.65) * scale);
    pen.globalAlpha = 1;
  };

  pen.reset();
  pen.translate(width / 2, width / 2);
  pen.font = `${(12 * width) / clientWidth}px system-ui, sans-serif`;
  pen.textAlign = 'center';
  pen.fillStyle = '#1f2a33';
  circle(0, 0, FIELD + 1.5);
  pen.fill();
  pen.strokeStyle = '#8b9aa6';
  pen.lineWidth = 2;
  for (const { body } of [...confirmed.guards, ...confirmed.knights].filter(present)) {
    circle(body.x, body.y, 0.45);
    pen.stroke();
  }
  for (const guard of world.guards.filter(present)) figure(guard, GUARD_HEALTH, '#ff9484');
  for (const knight of world.knights) figure(knight, KNIGHT_HEALTH, knight.player === player ? '#ffd75e' : '#7cc4ff');
}
