import { useLayoutEffect, useState } from "preact/hooks";

/** In rem: how far beyond the window rows are drawn, and the step in which that range moves. */
const [OVERSCAN, STEP] = [24, 8];

export function pixelsPerRem(): number {
  return Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
}

/** The stretch of a scrolling element that is worth drawing, in rem. */
export function useVisible(scroller: { current: HTMLElement | null }) {
  const [from, setFrom] = useState(0);
  const [to, setTo] = useState(0);
  function measure() {
    const { scrollTop = 0, clientHeight = 0 } = scroller.current ?? {};
    const rem = pixelsPerRem();
    const top = Math.round(scrollTop / rem / STEP) * STEP;
    setFrom(top - OVERSCAN);
    setTo(top + clientHeight / rem + OVERSCAN);
  }
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);
  return { from, to, measure };
}
