import type { ComponentChildren } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { sha256 } from '#lib/domain/events';
import { ChartLibrary, loadChartLibrary } from '../parts/chart.js';
import { Anchors } from '../parts/layout.js';
import { Addresses, type AddressOf } from './links.js';
import { STYLE } from './style.js';

/** No script runs, and nothing loads. The one image is the empty icon, without which browsers ask for one. */
export const CONTENT_POLICY = `default-src 'none'; style-src 'sha256-${sha256(STYLE).toString('base64')}'; img-src data:; form-action 'self'; base-uri 'none'`;

/** A whole page in one file. The same input gives the same bytes. */
export async function renderDocument(title: string, body: ComponentChildren, addressOf: AddressOf): Promise<string> {
  const charts = await loadChartLibrary();
  const html = renderToString(
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="content-security-policy" content={CONTENT_POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · Probative`}</title>
        <link rel="icon" href="data:," />
        <style dangerouslySetInnerHTML={{ __html: STYLE }} />
      </head>
      <body>
        <Addresses.Provider value={addressOf}>
          <Anchors.Provider value={new Map()}>
            <ChartLibrary.Provider value={charts}>{body}</ChartLibrary.Provider>
          </Anchors.Provider>
        </Addresses.Provider>
      </body>
    </html>,
  );
  return `<!doctype html>\n${inert(html)}\n`;
}

/** Evidence could otherwise reorder the words around it, or hide its own. What a form sends back stays as it was. */
function inert(html: string): string {
  return html
    .toWellFormed()
    .replace(/<(input|option) [^>]*>/g, (tag) =>
      tag.replace(/\p{Bidi_Control}/gu, (char) => `&#${char.charCodeAt(0)};`),
    )
    .replace(
      /(?![\t\n\r])[\p{Cc}\p{Bidi_Control}]/gu,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
}
