/** What a piece of text is, which decides its colour and weight. */
export type Tone = 'name' | 'event' | 'guard' | 'action' | 'note';

/** A piece of text in one tone. */
export interface Span {
  readonly text: string;
  readonly tone: Tone;
}

/** One line of a block. */
export interface TextLine {
  readonly spans: readonly Span[];
  /** The length in pixels that it is drawn at, in whatever font. It is never more than the block's width. */
  readonly length: number;
}

/** Text broken into lines, with the room that they take. */
export interface Block {
  readonly lines: readonly TextLine[];
  /** The whole text, which the lines may cut short. */
  readonly text: string;
  readonly size: number;
  readonly lineHeight: number;
  readonly width: number;
  readonly height: number;
}

/** These faces share their widths, so text can be measured with no browser. Any other is scaled to the same length. */
export const FONT = 'Helvetica, Arial, "Liberation Sans", Arimo, sans-serif';

const MAX_LINES = 5;

/** In hundredths of an em, from the space to the tilde. */
const REGULAR = [
  28, 28, 35, 56, 56, 89, 67, 19, 33, 33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56, 56, 56, 28, 28, 58,
  58, 58, 56, 102, 67, 67, 72, 72, 67, 61, 78, 72, 28, 50, 67, 56, 83, 72, 78, 67, 78, 72, 67, 61, 72, 67, 94, 67, 67,
  61, 28, 28, 28, 47, 56, 33, 56, 56, 50, 56, 56, 28, 56, 56, 22, 22, 50, 22, 83, 56, 56, 56, 56, 33, 50, 28, 56, 50,
  72, 50, 50, 50, 33, 26, 33, 58,
];
const BOLD = [
  28, 33, 47, 56, 56, 89, 72, 24, 33, 33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56, 56, 56, 33, 33, 58,
  58, 58, 61, 98, 72, 72, 72, 72, 67, 61, 78, 72, 28, 56, 72, 61, 83, 72, 78, 67, 78, 72, 67, 61, 72, 67, 94, 67, 67,
  61, 33, 28, 33, 58, 56, 33, 56, 61, 56, 61, 56, 33, 61, 61, 28, 28, 56, 28, 89, 61, 61, 61, 61, 39, 56, 33, 61, 56,
  78, 56, 56, 50, 39, 28, 39, 58,
];

/**
 * Beyond ASCII the face is unknown. Text is drawn at the `usual` width of its script, so that it keeps its shape, and is
 * given the `room` of a wide face, for viewers that cannot scale it.
 */
type Measure = 'usual' | 'room';

/** In hundredths of an em. The first pattern that matches counts. */
const BEYOND_ASCII: readonly ({ readonly pattern: RegExp } & Record<Measure, number>)[] = [
  { pattern: /[\p{Mn}\p{Cf}]/u, usual: 0, room: 0 },
  { pattern: /\p{Extended_Pictographic}/u, usual: 120, room: 135 },
  { pattern: /[æœжмфшщыюљњφψω]/u, usual: 82, room: 105 },
  { pattern: /\p{Ll}/u, usual: 58, room: 68 },
  { pattern: /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Hang}\uff00-\uff60…—←-⇿]/u, usual: 100, room: 105 },
  { pattern: /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Thai}\p{Mc}\p{P}\p{Z}]/u, usual: 50, room: 105 },
];
const ANY_OTHER: Record<Measure, number> = { usual: 70, room: 105 };

/** The parts of an emoji after its first, which are all drawn as one picture. */
const EMOJI_TAIL = /\u200d\p{Extended_Pictographic}|\p{Emoji_Modifier}/gu;

function characterWidth(character: string, table: readonly number[], measure: Measure): number {
  const known = table[character.charCodeAt(0) - 32] ?? table[character.normalize('NFD').charCodeAt(0) - 32];
  return known ?? (BEYOND_ASCII.find(({ pattern }) => pattern.test(character)) ?? ANY_OTHER)[measure];
}

function widthOf({ text, tone }: Span, size: number, measure: Measure = 'room'): number {
  const table = tone === 'name' || tone === 'event' ? BOLD : REGULAR;
  let width = 0;
  for (const character of text) width += characterWidth(character, table, measure);
  return (width * size) / 100;
}

/** The length of a line as it is drawn, which leaves out the spaces at its ends. */
function lengthOf(spans: readonly Span[], size: number): number {
  return spans.reduce((sum, { text, tone }, index) => {
    let drawn = text.replace(EMOJI_TAIL, '');
    if (index === 0) drawn = drawn.trimStart();
    if (index === spans.length - 1) drawn = drawn.trimEnd();
    return sum + widthOf({ text: drawn, tone }, size, 'usual');
  }, 0);
}

/** The pieces between which a line may break: a whole span if it fits, else words, camelCase humps, characters. */
function piecesOf(span: Span, size: number, limit: number, level = 0): Span[] {
  const breaks = [/(?<= )/, /(?<=[._/-])|(?<=\p{Ll})(?=\p{Lu})/u, /(?<!\u200d)(?![\p{M}\u200d])/u][level];
  if (!breaks || widthOf(span, size) <= limit) return [span];
  return span.text.split(breaks).flatMap((text) => piecesOf({ text, tone: span.tone }, size, limit, level + 1));
}

/** Sets spans one after another with a space between, in lines of about `limit` pixels at most. */
export function setText(spans: readonly Span[], size: number, limit: number): Block {
  const shown = spans.filter((span) => span.text !== '');
  const pieces = shown.flatMap(({ text, tone }, index) => {
    const spaced = text.slice(0, 1000).replace(/[\t\n\r ]+/g, ' ') + (index < shown.length - 1 ? ' ' : '');
    return piecesOf({ text: spaced, tone }, size, limit);
  });
  let line: Span[] = [];
  const lines = [line];
  let used = 0;
  for (const piece of pieces) {
    const width = widthOf(piece, size);
    if (used > 0 && used + width > limit) {
      if (lines.length === MAX_LINES) {
        line.push({ text: '…', tone: 'note' });
        break;
      }
      line = [];
      lines.push(line);
      used = 0;
    }
    const last = line.at(-1);
    if (last?.tone === piece.tone) line[line.length - 1] = { text: last.text + piece.text, tone: piece.tone };
    else line.push(piece);
    used += width;
  }
  const lineHeight = size + 3;
  const widths = lines.map((each) => each.reduce((sum, span) => sum + widthOf(span, size), 0));
  const text = shown.map((span) => span.text).join(' ');
  return {
    lines: lines.map((spans) => ({ spans, length: lengthOf(spans, size) })),
    text,
    size,
    lineHeight,
    width: Math.ceil(Math.max(...widths)),
    height: lines.length * lineHeight,
  };
}
