const BEFORE = 60;
const AFTER = 40;

/** Quotes both pages where they part, and names the heading above that place. */
export function reportDifference(signed: string, drawn: string): string {
  let at = 0;
  while (at < drawn.length && signed[at] === drawn[at]) at++;
  const around = (html: string): string => JSON.stringify(html.slice(Math.max(0, at - BEFORE), at + AFTER));
  const heading = [...drawn.slice(0, at).matchAll(/<h[12]>(?:<a [^>]*>)?([^<]*)/g)].at(-1)?.[1];
  const place = heading === undefined ? '' : `under "${heading}" `;
  return `${place}the bundle says ${around(signed)}, and the events give ${around(drawn)}`;
}
