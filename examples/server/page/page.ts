import { Client } from 'colyseus.js';
import { FrameLoop } from 'framechart';
import { TICK } from '../game/command.js';
import type { Connection } from '../net/connection.js';
import { join } from '../net/join.js';
import { listenToControls } from './controls.js';
import { draw } from './drawing.js';
import { keepSeat, lastSeat } from './seat.js';

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const status = document.querySelector('[role=status]') as HTMLElement;
const figures = document.querySelector('#figures') as HTMLElement;
const moved = document.querySelector('#moved') as HTMLElement;
const again = document.querySelector('#again') as HTMLElement;

function headline({ status, reason, prediction }: Connection): string {
  if (status === 'closed') return reason;
  if (status === 'reconnecting') return 'The connection dropped. Reconnecting.';
  const { match, knights } = prediction.confirmed;
  const stage = match.matches('playing') ? `Wave ${match.context.wave}` : `You ${match.curState}`;
  return `${stage}, with ${knights.length} in the room. You are the yellow knight.`;
}

function play(connection: Connection): void {
  keepSeat(connection);
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  const command = listenToControls(canvas);
  new FrameLoop({
    fixedStep: TICK,
    fixedUpdate: () => connection.play(command()),
    render() {
      const { prediction, room } = connection;
      const { ahead, rollbacks, corrections } = prediction;
      draw(pen, prediction);
      const text = headline(connection);
      if (status.textContent !== text) status.textContent = text;
      again.toggleAttribute('hidden', connection.status !== 'closed');
      if (connection.status === 'closed') moved.remove();
      figures.textContent = `Room ${room.roomId}: ${ahead} ticks ahead, ${rollbacks} rollbacks, ${corrections} corrections.`;
    },
  }).start();
}

again.onclick = () => location.reload();
const [roomId, token] = lastSeat();
join(new Client(location.origin), roomId, token).then(
  (connection) => {
    moved.hidden = !roomId || roomId === connection.room.roomId;
    play(connection);
  },
  (error: Error) => {
    status.textContent = `No room could be joined. ${error.message || 'The server did not answer.'}`;
    again.hidden = false;
  },
);
