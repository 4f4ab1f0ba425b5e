/** Shares the frames among those who want to draw, so that many streams cannot make a frame long and typing slow. */
const DRAWS_A_FRAME = 2;

const waiting = new Set<() => void>();

/** Calls `draw` once before a coming paint, in the order of asking, however often it is asked for meanwhile. */
export function beforePaint(draw: () => void): void {
  if (waiting.size === 0) requestAnimationFrame(drawSome);
  waiting.add(draw);
}

function drawSome(): void {
  const due = [...waiting].slice(0, DRAWS_A_FRAME);
  for (const draw of due) waiting.delete(draw);
  if (waiting.size > 0) requestAnimationFrame(drawSome);
  for (const draw of due) draw();
}
